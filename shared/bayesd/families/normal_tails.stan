// Below -30, where erfc nears underflow, an asymptotic series takes over.
vector log_Phi(vector x) {
  vector[rows(x)] result;
  if (dot_self(abs(x + 30) - (x + 30)) == 0) {
    result = log(inv_probit(x));
  } else {
    vector[rows(x)] beyond = 0.5 * (abs(x + 30) - (x + 30)), far = square(30 + beyond), near = x + beyond;
    result = log(inv_probit(near)) - 0.5 * (far - 900 + log((far + 2 - 3 * inv(far)) * inv(902 - 3.0 / 900)));
  }
  return result;
}
// log(Phi(high) - Phi(low)), mirrored into the lower tail, where the difference keeps its digits.
vector log_Phi_between(vector low, vector high) {
  vector[rows(low)] top = high - 0.5 * (low + high + abs(low + high)), bottom = top - (high - low);
  vector[rows(low)] log_below_top = log_Phi(top);
  return log_below_top + log1m_exp(log_Phi(bottom) - log_below_top);
}
{# The probabilities of intervals, for a family in which `standard(y)` is a standard normal. #}
{% if standard is defined %}
vector {{ name }}_log_below(data vector y, {{ arguments }}) {
  vector[rows(y)] z = {{ standard % "y" }};
  return log_Phi(z);
}
vector {{ name }}_log_above(data vector y, {{ arguments }}) {
  vector[rows(y)] z = -1 * {{ standard % "y" }};
  return log_Phi(z);
}
vector {{ name }}_log_between(data vector y, data vector high, {{ arguments }}) {
  vector[rows(y)] z_low = {{ standard % "y" }}, z_high = {{ standard % "high" }};
  return log_Phi_between(z_low, z_high);
}
{% endif %}
