vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ logit_quantile.type }} p = inv_logit(logit_quantile);
  vector[rows(y)] residual = y - mu;
  return (log(p - square(p)) - log_sigma) - exp(-log_sigma) .* (0.5 * abs(residual) + (p - 0.5) .* residual);
}
real {{ name }}_log_tail(data real y, data int above, real mu, real log_sigma, real logit_quantile) {
  real z = (above ? mu - y : y - mu) * exp(-log_sigma), p = inv_logit(above ? -logit_quantile : logit_quantile);
  return z < 0 ? log(p) + (1 - p) * z : log1m((1 - p) * exp(-p * z));
}
{% include "families/tails.stan" %}
