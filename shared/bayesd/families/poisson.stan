vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  return y .* log_mu - exp(log_mu);
}
vector {{ name }}_log_zero({{ arguments }}) {
  return -1 * exp(log_mu);
}
real {{ name }}_log_tail(data real y, data int above, real log_mu) {
  return log(above ? gamma_p(y + 1, exp(log_mu)) : gamma_q(y + 1, exp(log_mu)));
}
{% include "families/tails.stan" %}
