{% include "families/normal_tails.stan" %}
vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ alpha.type }} mean_z = sqrt(2 / pi()) * alpha ./ sqrt(1 + square(alpha)), sd_z = sqrt(1 - square(mean_z));
  vector[rows(y)] z = (y - mu) .* (exp(-log_sigma) .* sd_z) + mean_z, skewed = z .* alpha;
  return log_Phi(skewed) - 0.5 * square(z) + (log(sd_z) - log_sigma);
}
real {{ name }}_log_tail(data real y, data int above, real mu, real log_sigma, real alpha) {
  real mean_z = sqrt(2 / pi()) * alpha / sqrt(1 + square(alpha));
  real z = (above ? -1 : 1) * ((y - mu) * exp(-log_sigma) * sqrt(1 - square(mean_z)) + mean_z);
  return log(0.5 * erfc(-z / sqrt2()) - 2 * owens_t(z, above ? -alpha : alpha));
}
{% include "families/tails.stan" %}
