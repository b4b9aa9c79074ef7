{# Its density is that of its successes and failures, as weighted binary outcomes. #}
vector {{ name }}_log_zero({{ arguments }}) {
  return (-trials) .* log1p_exp(logit_mu);
}
real {{ name }}_log_tail(data real y, data int above, data real trials, real logit_mu) {
  return beta_lcdf(inv_logit(above ? logit_mu : -logit_mu) | above ? y + 1 : trials - y, above ? trials - y : y + 1);
}
{% include "families/tails.stan" %}
