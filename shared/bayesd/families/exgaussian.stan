{% include "families/normal_tails.stan" %}
vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ (log_beta if log_beta.size else log_sigma).type }} ratio = exp(log_sigma - log_beta);
  vector[rows(y)] x = (y - mu + exp(log_beta)) .* exp(-log_sigma) - ratio;
  return log_Phi(x) - ratio .* x - (0.5 * square(ratio) + log_beta);
}
real {{ name }}_log_tail(data real y, data int above, real mu, real log_sigma, real log_beta) {
  real ratio = exp(log_sigma - log_beta), z = (y - mu + exp(log_beta)) * exp(-log_sigma);
  real log_lag = std_normal_lcdf(z - ratio) + ratio * (ratio / 2 - z);
  return above ? log_sum_exp(std_normal_lcdf(-z), log_lag) : log_diff_exp(std_normal_lcdf(z), log_lag);
}
{% include "families/tails.stan" %}
