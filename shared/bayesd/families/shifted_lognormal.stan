{% set ndt = "exp(log_ndt)" if log_ndt.size else "rep_vector(exp(log_ndt), rows(y))" %}
vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  vector[rows(y)] log_time = log(y - {{ ndt }});
  return square(log_time - mu) .* (-0.5 * exp(-2 * log_sigma)) - log_sigma - log_time;
}
// The log of the time since the shift. A bound that falls before the shift is moved to just after it.
vector {{ name }}_log_time(data vector y, {{ log_ndt.argument }} log_ndt) {
  vector[rows(y)] time = y - {{ ndt }};
  return log(0.5 * (time + abs(time)) + 1e-300);
}
{% set standard = "(" ~ name ~ "_log_time(%s, log_ndt) - mu) .* exp(-log_sigma)" %}
{% include "families/normal_tails.stan" %}
