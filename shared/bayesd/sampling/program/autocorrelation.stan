{# One response's residuals in series, which are latent if `sderr` is given. See model/autocorrelation/covariances.py. #}
{% block functions %}
{% import "terms/autocorrelation.stan" as series %}
{{ series.functions() -}}
// x[t] + w[1] x[t - 1] + w[2] x[t - 2]... The rows `earlier` count only `within` the same series.
vector convolved(vector x, vector w, data int skipped, data array[,] int earlier, data array[] vector within) {
  vector[rows(x)] found = x;
  for (k in 1:rows(w)) found += sum(w[k:k]) * (within[skipped + k] .* x[earlier[skipped + k]]);
  return found;
}
// The inverse. As polynomials in the lag B, 1 / w(B) = w(-B) / v(B^2), so each pass doubles the lags.
vector deconvolved(vector x, vector w, data int skipped, data array[,] int earlier, data array[] vector within,
                   data vector signs, data matrix squaring) {
  int Q = rows(w);
  vector[rows(x)] found = x;
  vector[Q + 1] v = append_row(1, w);
  for (pass in 1:(size(earlier) - skipped) %/% Q) {
    found = convolved(found, signs .* v[2:], skipped + (pass - 1) * Q, earlier, within);
    v = squaring * to_vector(v * v');
  }
  return found;
}
vector series_totals(vector x, data array[] int ends) {
  vector[size(ends)] sums = cumulative_sum(x)[ends];
  return sums - append_row(0, sums)[:size(ends)];
}
{% endblock %}

{% block data %}
{% import "terms/autocorrelation.stan" as series %}
{% set N = "N_steps" ~ s if sderr else "N" %}
// The series.
{{ "int %s" % N if sderr else "vector[N] response" ~ s }};
{% if cov %}
int N_series{{ s }};
array[{{ N }}] int order{{ s }};
array[N_series{{ s }}] int ends{{ s }};
{% if nu %}
vector[N_series{{ s }}] lengths{{ s }};
{% endif %}
{% endif %}
{% if form == "known" %}
matrix[N, N] whitener{{ s }};
{% elif form == "factored" %}
{{ series.data(term, s) -}}
int N_blocks{{ s }}, N_cells{{ s }};
array[N_blocks{{ s }} + 1] int block_ends{{ s }}, cell_ends{{ s }};
array[N_blocks{{ s }}] int block_sizes{{ s }};
array[N_cells{{ s }}] int cells{{ s }};
{% if errors %}
vector[N] se_squared{{ s }};
{% endif %}
{% else %}
{% if ar or ma %}
int N_lags{{ s }};
array[N_lags{{ s }}, {{ N }}] int earlier{{ s }};
array[N_lags{{ s }}] vector[{{ N }}] within{{ s }};
{% endif %}
{% if ma %}
vector[{{ ma.size }}] signs{{ s }};
matrix[{{ ma.size }} + 1, ({{ ma.size }} + 1) * ({{ ma.size }} + 1)] squaring{{ s }};
{% endif %}
{% if cov and ma %}
int N_longest{{ s }};
array[{{ N }}] int positions{{ s }};
array[N_series{{ s }}] int sizes{{ s }};
{% elif cov and ar %}
array[N_series{{ s }}] int starts{{ s }};
{% elif cov %}
vector[N_series{{ s }}] norms{{ s }};
{% endif %}
{% endif %}
{% endblock %}

{% block model %}
{% import "terms/autocorrelation.stan" as series %}
{% set e = "white" ~ s %}
{% if sderr %}
// The levels of a series were mapped apart. Their prior is taken back, and that of whole series is added.
target += 0.5 * dot_self(to_vector(mdivide_left_tri_low(L{{ s }}, r{{ s }}'))) / square({{ sderr }}) + J{{ s }} * sum(log(diagonal(L{{ s }})));
vector[N_steps{{ s }}] {{ e }} = to_vector(r{{ s }})[order{{ s }}] / {{ sderr }};
{% elif cov %}
// The residuals, in the order of their series and in units of sigma, are made independent.
vector[N] {{ e }} = ((response{{ s }} - {{ mu }}) .* exp(-{{ log_sigma }}))[order{{ s }}];
target += -{{ "sum(%s)" % log_sigma if log_sigma.size else "N * %s" % log_sigma }};
{% else %}
// Each row's mean gains what the earlier residuals of its series foretell.
vector[N] {{ e }} = response{{ s }} - {{ mu }};
{% endif %}
{% if form == "known" %}
{{ e }} = whitener{{ s }} * {{ e }};
{% elif form == "factored" %}
{% if errors %}
vector[N] errors{{ s }} = (se_squared{{ s }} .* exp(-2 * {{ log_sigma }}))[order{{ s }}];
{% endif %}
{{ series.covariances(term, s, shares or cosy or ["sum(%s)" % (ar or ma), "sum(%s)" % (ma or ar)]) -}}
for (k in 1:N_blocks{{ s }}) {  // the series of a block have one covariance
  int first = block_ends{{ s }}[k] + 1, last = block_ends{{ s }}[k + 1], M = block_sizes{{ s }}[k], J = (last - first + 1) %/% M;
  matrix[M, M] C = to_matrix(covariances{{ s }}[cells{{ s }}[cell_ends{{ s }}[k] + 1:cell_ends{{ s }}[k + 1]]], M, M);
  C = cholesky_decompose({{ "add_diag(C, errors%s[first:last])" % s if errors else "C" }});
  {{ e }}[first:last] = to_vector(mdivide_left_tri_low(C, to_matrix({{ e }}[first:last], M, J)));
  target += -J * sum(log(diagonal(C)));
}
{% else %}
{% if ar %}
{{ e }} = convolved({{ e }}, -{{ ar }}, 0, earlier{{ s }}, within{{ s }});
{% endif %}
{% if ma %}
{{ e }} = deconvolved({{ e }}, {{ ma }}, {{ ar.size if ar else 0 }}, earlier{{ s }}, within{{ s }}, signs{{ s }}, squaring{{ s }});
{% endif %}
{% endif %}
{% if not cov %}
vector[N] {{ conditional }} = response{{ s }} - {{ e }};
{% else %}
{% set explained = form == "filtered" %}
{% if explained %}
// They are left with one effect for each series, which is integrated out.
{% if cosy %}
{{ e }} /= sqrt(1 - {{ cosy }});
target += -0.5 * N * log1m({{ cosy }});
real effect{{ s }} = {{ cosy }} / (1 - {{ cosy }});
vector[N_series{{ s }}] scores{{ s }} = series_totals({{ e }}, ends{{ s }}), growth_of{{ s }} = effect{{ s }} * norms{{ s }} + 1;
{% else %}
real effect{{ s }} = square(sum({{ [ar, ma] | select | join(" + ") }})){{ " / (1 - square(sum(%s)))" % ar if ar }};
{% if ma %}
vector[N_longest{{ s }}] loadings{{ s }} = pow(-sum({{ ma }}), linspaced_vector(N_longest{{ s }}, 0, N_longest{{ s }} - 1));
vector[N_series{{ s }}] scores{{ s }} = series_totals(loadings{{ s }}[positions{{ s }}] .* {{ e }}, ends{{ s }});
vector[N_series{{ s }}] growth_of{{ s }} = effect{{ s }} * cumulative_sum(square(loadings{{ s }}))[sizes{{ s }}] + 1;
{% else %}
vector[N_series{{ s }}] scores{{ s }} = {{ e }}[starts{{ s }}], growth_of{{ s }} = rep_vector(effect{{ s }} + 1, N_series{{ s }});
{% endif %}
{% endif %}
vector[N_series{{ s }}] explained{{ s }} = effect{{ s }} * square(scores{{ s }}) ./ growth_of{{ s }};
target += -0.5 * sum(log(growth_of{{ s }}));
{% endif %}
{% if nu %}
// Each series is multivariate Student's t.
vector[N_series{{ s }}] distances{{ s }} = series_totals(square({{ e }}), ends{{ s }}){{ " - explained" ~ s if explained }}, powers{{ s }} = 0.5 * (lengths{{ s }} + {{ nu }});
target += sum(lgamma(powers{{ s }}) - powers{{ s }} .* log(distances{{ s }} + {{ nu }})) + N_series{{ s }} * (0.5 * {{ nu }} * log({{ nu }}) - lgamma(0.5 * {{ nu }}));
{% else %}
target += -0.5 * (dot_self({{ e }}){{ " - sum(explained%s)" % s if explained }});
{% endif %}
{% endif %}
{% endblock %}
