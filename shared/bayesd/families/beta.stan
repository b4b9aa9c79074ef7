vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ log_phi.type }} phi = exp(log_phi);
  vector[rows(y)] odds = exp(logit_mu), b = phi .* inv(odds + 1), a = b .* odds;
  return a .* log(y) + b .* log(-y + 1) - lgamma(a) - lgamma(b) + lgamma(phi);
}
real {{ name }}_log_tail(data real y, data int above, real logit_mu, real log_phi) {
  real log_odds = above ? -logit_mu : logit_mu;
  return beta_lcdf(above ? 1 - y : y | exp(log_phi) * inv_logit(log_odds), exp(log_phi) * inv_logit(-log_odds));
}
{% include "families/tails.stan" %}
