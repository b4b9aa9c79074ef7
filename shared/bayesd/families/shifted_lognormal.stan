{# CmdStan is slow at the gradient of a real that meets a long vector. #}
{% set ndt = ("%s" if log_ndt.size else "rep_vector(%s, rows(y))") % "exp(log_ndt)" %}
{% set by_row = "%s" if log_sigma.size else "rep_vector(%s, rows(y))" %}
vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  vector[rows(y)] log_time = log(y - {{ ndt }});
  {{ log_sigma.type }} weight = -0.5 * exp(-2 * log_sigma);
  return square(log_time - mu) .* {{ by_row % "weight" }} - log_time - {{ by_row % "log_sigma" }};
}
// The log of the time since the shift. A bound that falls before the shift is moved to just after it.
vector {{ name }}_log_time(data vector y, {{ log_ndt.argument }} log_ndt) {
  vector[rows(y)] time = y - {{ ndt }};
  return log(0.5 * (time + abs(time)) + 1e-300);
}
{% set standard = "(" ~ name ~ "_log_time(%s, log_ndt) - mu) .* exp(-log_sigma)" %}
{% include "families/normal_tails.stan" %}
