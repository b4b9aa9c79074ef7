{# In place of a time, each takes the baseline hazard that has built up by then. #}
vector {{ name }}_log_density(vector cumulative, vector hazard, {{ arguments }}) {
  return log(hazard) + log_mu - exp(log_mu) .* cumulative;
}
vector {{ name }}_log_above(vector cumulative, {{ arguments }}) {
  return -1 * (exp(log_mu) .* cumulative);
}
vector {{ name }}_log_below(vector cumulative, {{ arguments }}) {
  return log1m_exp(-1 * (exp(log_mu) .* cumulative));
}
vector {{ name }}_log_between(vector low, vector high, {{ arguments }}) {
  vector[rows(low)] mu = exp(log_mu);
  return log1m_exp(mu .* (low - high)) - mu .* low;
}
