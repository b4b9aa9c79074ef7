{# The exponential family has no shape. #}
{% set shaped = log_shape is defined %}
{% set hazard = "%s_log_hazard(%%s, log_mu%s)" % (name, ", log_shape" if shaped else "") %}
// The log of the hazard that has built up by y.
vector {{ name }}_log_hazard(data vector y, {{ arguments }}) {
  return {{ "exp(log_shape) .* (log(y) - log_mu + lgamma(1 + exp(-log_shape)))" if shaped else "log(y) - log_mu" }};
}
vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  vector[rows(y)] log_hazard = {{ hazard % "y" }};
  return log_hazard - exp(log_hazard){{ " + log_shape" if shaped }};
}
vector {{ name }}_log_above(data vector y, {{ arguments }}) {
  return -1 * exp({{ hazard % "y" }});
}
vector {{ name }}_log_below(data vector y, {{ arguments }}) {
  return log1m_exp(-1 * exp({{ hazard % "y" }}));
}
vector {{ name }}_log_between(data vector y, data vector high, {{ arguments }}) {
  vector[rows(y)] log_hazard = {{ hazard % "y" }}, log_above = -1 * exp(log_hazard);
  return log_above + log1m_exp(log_above .* expm1({{ hazard % "high" }} - log_hazard));
}
