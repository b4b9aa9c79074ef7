vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ (log_beta if log_beta.size else log_sigma).type }} ratio = exp(log_sigma - log_beta);
  vector[rows(y)] z = (y - mu + exp(log_beta)) .* exp(-log_sigma), x = z - ratio, shifted = x + 30, lag;
  if (dot_self(abs(shifted) - shifted) == 0) {
    lag = log(inv_probit(x)) - ratio .* x - 0.5 * square(ratio);
  } else {  // below -30 the squares cancel on paper, and must not be left to do so in rounding
    vector[rows(y)] near = 0.5 * (shifted + abs(shifted)) - 30, far = square(30 + 0.5 * (abs(shifted) - shifted));
    lag = log(inv_probit(near)) + 0.5 * ((near - z) .* (near + z) - log((far + 2 - 3 * inv(far)) * inv(902 - 3.0 / 900)));
  }
  return lag - log_beta;
}
real {{ name }}_log_tail(data real y, data int above, real mu, real log_sigma, real log_beta) {
  real ratio = exp(log_sigma - log_beta), z = (y - mu + exp(log_beta)) * exp(-log_sigma);
  real log_lag = std_normal_lcdf(z - ratio) + ratio * (ratio / 2 - z);
  return above ? log_sum_exp(std_normal_lcdf(-z), log_lag) : log_diff_exp(std_normal_lcdf(z), log_lag);
}
{% include "families/tails.stan" %}
