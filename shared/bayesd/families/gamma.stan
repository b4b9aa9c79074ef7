vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ log_shape.type }} shape = exp(log_shape);
  vector[rows(y)] log_ratio = log(y) - log_mu;
  return shape .* (log_ratio - exp(log_ratio)) + (shape .* log_shape - lgamma(shape));
}
real {{ name }}_log_tail(data real y, data int above, real log_mu, real log_shape) {
  real x = y * exp(log_shape - log_mu), below = gamma_p(exp(log_shape), x);
  if (!above) return log(below);
  // The gradient of gamma_q is rougher, so it serves only where the difference from 1 would lose its digits.
  else return below < 0.99999 ? log1m(below) : log(gamma_q(exp(log_shape), x));
}
{% include "families/tails.stan" %}
