vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  return (-0.5 * exp(log_shape)) .* (square(y .* exp(-1 * log_mu) - 1) .* inv(y)) + 0.5 * log_shape;
}
real {{ name }}_log_tail(data real y, data int above, real log_mu, real log_shape) {
  real scale = sqrt(exp(log_shape) / y), ratio = y * exp(-log_mu), z = scale * (ratio - 1);
  real reflected = 2 * exp(log_shape - log_mu) + std_normal_lcdf(-scale * (ratio + 1));
  return above ? log_diff_exp(std_normal_lcdf(-z), reflected) : log_sum_exp(std_normal_lcdf(z), reflected);
}
{% include "families/tails.stan" %}
