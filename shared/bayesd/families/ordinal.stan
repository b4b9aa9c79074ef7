{# `disc` is given unless it is 1. #}
{% set with_disc = ", %s disc" % disc.argument if disc else "" %}
{% set scaled = "disc .* (%s)" if disc else "%s" %}
// The latent value lies between two thresholds.
vector cumulative_log_density{{ suffix }}(vector mu, vector below, vector above{{ with_disc }}) {
{% if link == "logit" %}
  vector[rows(mu)] odds_low = exp({{ scaled % "below - mu" }}), odds_high = exp({{ scaled % "above - mu" }});
  return log((odds_high - odds_low) ./ ((odds_low + 1) .* (odds_high + 1)));
{% elif link == "cloglog" %}
  vector[rows(mu)] hazard = exp({{ scaled % "below - mu" }});
  return log1m_exp(hazard - exp({{ scaled % "above - mu" }})) - hazard;
{% else %}
  vector[rows(mu)] low = {{ scaled % "below - mu" }}, high = {{ scaled % "above - mu" }};
  // Mirrored into the lower tail, where the difference keeps its digits.
  vector[rows(mu)] top = high - 0.5 * (low + high + abs(low + high)), bottom = top - (high - low);
  return log(inv_{{ link }}(top) - inv_{{ link }}(bottom));
{% endif %}
}
// The odds of each category against the one before it. y[k] marks the rows that are beyond threshold k.
{% if strata %}
// has[k] marks those whose group has a threshold k, and at[k] says where among `thresholds` it is.
{% endif %}
vector acat_log_density{{ suffix }}(data array[] vector y, {{ "data array[] vector has, data array[,] int at, " if strata }}vector mu, vector thresholds{{ ", vector cs" if cs }}{{ with_disc }}) {
  int N = rows(mu);
  vector[N] own = rep_vector(0, N), log_total = rep_vector(0, N);
  for (i in 1:size(y)) {  // from the last threshold down, as in Horner's scheme
    int k = size(y) + 1 - i;
{% if strata %}
    vector[N] eta = has[k] .* ({{ scaled % "mu - thresholds[at[k]]" }});
{% else %}
    vector[N] eta = {{ scaled % ("mu - sum(thresholds[k:k])" ~ (" + cs[(k - 1) * N + 1:k * N]" if cs else "")) }};
{% endif %}
{% if link == "cloglog" %}
    vector[N] hazard = exp(eta), log_odds = hazard + log1m_exp(-1 * hazard);
{% elif link != "logit" %}
    vector[N] mirrored = -1 * eta, log_odds = log(inv_{{ link }}(eta) ./ inv_{{ link }}(mirrored));
{% endif %}
{% set log_odds = "eta" if link == "logit" else "log_odds" %}
    own += y[k] .* {{ log_odds }};
    log_total = log({{ "has[k] .* " if strata }}exp(log_total + {{ log_odds }}) + 1);
  }
  return own - log_total;
}
