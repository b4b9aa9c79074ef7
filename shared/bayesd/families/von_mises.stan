vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ log_kappa.type }} kappa = exp(log_kappa);
  return kappa .* cos(y - mu) - log_modified_bessel_first_kind(0.0, kappa);
}
// The distribution function around zero, to which each further turn adds 1.
real {{ name }}_turns(real angle, real kappa) {
  real turns = round(angle / (2 * pi()));
  return turns + von_mises_cdf(angle - 2 * pi() * turns | 0, kappa);
}
// The circle is cut at -pi and pi, wherever mu lies.
real {{ name }}_log_tail(data real y, data int above, real mu, real log_kappa) {
  real kappa = exp(log_kappa), distance = above ? mu - y : y - mu, end = (above ? mu : -mu) - pi();
  return log({{ name }}_turns(distance, kappa) - {{ name }}_turns(end, kappa));
}
{% include "families/tails.stan" %}
