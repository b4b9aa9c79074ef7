vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ log_nu.type }} half = 0.5 * exp(log_nu), power = half + 0.5;
  {{ (log_nu if log_nu.size else log_sigma).type }} log_c = log_nu + 2 * log_sigma;  // c is nu sigma^2
  vector[rows(y)] residual = y - mu;
  return (-power) .* log(residual .* residual + exp(log_c)) + (lgamma(power) - lgamma(half) + half .* log_c);
}
real {{ name }}_log_tail(data real y, data int above, real mu, real log_sigma, real log_nu) {
  return student_t_lcdf((above ? mu - y : y - mu) * exp(-log_sigma) | exp(log_nu), 0, 1);
}
{% include "families/tails.stan" %}
