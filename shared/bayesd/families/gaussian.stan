vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  return (-0.5 * exp(-2 * log_sigma)) .* square(y - mu) - log_sigma;
}
{% set standard = "(%s - mu) .* exp(-log_sigma)" %}
{% include "families/normal_tails.stan" %}
