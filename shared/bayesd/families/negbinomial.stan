// lgamma(shape + y) - lgamma(shape), by Stirling's formula where that difference would lose its digits.
vector {{ name }}_log_rise(data vector y, {{ log_shape.argument }} shape) {
  vector[rows(y)] start = {{ "shape" if log_shape.size else "rep_vector(shape, rows(y))" }}, result;
  if ({{ "sum(inv(shape))" if log_shape.size else "inv(shape)" }} > 1e-6) result = lgamma(start + y) - lgamma({{ "start" if log_shape.size else "shape" }});
  else result = (start - 0.5) .* log1p(y .* inv(start)) + y .* (log(start + y) - 1);
  return result;
}
// `counts` are the distinct values of y, and `count` says which each row has.
vector {{ name }}_log_density(data vector y, data vector counts, data array[] int count, {{ arguments }}) {
  {{ log_shape.type }} shape = exp(log_shape);
  vector[rows(y)] log_ratio = log_mu - log_shape, ratio = exp(log_ratio), growth = ratio + 1, log_growth = log(growth);
  vector[rows(y)] lost = ratio - (growth - 1);  // to rounding, which a large shape would magnify
{% if log_shape.size %}
  vector[rows(y)] rise = {{ name }}_log_rise(y, shape);
{% else %}
  vector[rows(counts)] rise = {{ name }}_log_rise(counts, shape);
{% endif %}
  return rise{{ "[count]" if not log_shape.size }} + y .* (log_ratio - log_growth) - shape .* (log_growth + lost);
}
vector {{ name }}_log_zero({{ arguments }}) {
  return -exp(log_shape) .* log1p_exp(log_mu - log_shape);
}
real {{ name }}_log_tail(data real y, data int above, real log_mu, real log_shape) {
  if (above) return beta_lcdf(inv_logit(log_mu - log_shape) | y + 1, exp(log_shape));
  else return beta_lcdf(inv_logit(log_shape - log_mu) | exp(log_shape), y + 1);
}
{% include "families/tails.stan" %}
