vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  {{ log_phi.type }} phi = exp(log_phi);
  vector[rows(y)] a = phi .* inv_logit(logit_mu), b = phi .* inv_logit(-1 * logit_mu);
  return lgamma(a + y) - lgamma(a) + lgamma(b + (trials - y)) - lgamma(b) - lgamma(a + b + trials) + lgamma(phi);
}
// A sum from the end of the tail inwards, each term found from the one before.
real {{ name }}_log_tail(data real y, data int above, data real trials, real logit_mu, real log_phi) {
  real a = exp(log_phi) * inv_logit(above ? -logit_mu : logit_mu);
  real b = exp(log_phi) * inv_logit(above ? logit_mu : -logit_mu);
  real log_term = lbeta(a, b + trials) - lbeta(a, b), log_tail = log_term;
  real k = 0;  // the interpreter takes no loop's bound from a real
  while (k < (above ? trials - y - 1 : y)) {
    k += 1;
    log_term += log((trials - k + 1) * (k - 1 + a) / (k * (trials - k + b)));
    log_tail = log_sum_exp(log_tail, log_term);
  }
  return log_tail;
}
{% include "families/tails.stan" %}
