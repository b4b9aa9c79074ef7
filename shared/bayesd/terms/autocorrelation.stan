{# What `Autocorrelation.cells` picks the covariance of a series from. `own` has the term's parameters. #}
{% macro functions() %}
// The Cholesky factor of a correlation matrix, from partial correlations that are moved to lie from 0 to 1.
matrix vine_root(vector shares, data matrix half_of_later) {
  int M = rows(half_of_later);
  matrix[M, M] partial = rep_matrix(0, M, M);
  for (i in 2:M) partial[i, 1:i - 1] = 2 * shares[choose(i - 1, 2) + 1:choose(i, 2)]' - 1;
  matrix[M, M] log_rest = log(-square(partial) + 1);  // stanc --O1 makes log(A) * B a product by element
  return (partial + identity_matrix(M)) .* exp(log_rest * half_of_later);
}
// Of a stationary ARMA(1, 1) process, at the lags from 0.
vector autocovariances(real ar, real ma, data int M) {
  real variance = 1 + square(ar + ma) / (1 - square(ar));
  return append_row(variance, (ar * variance + ma) * pow(ar, linspaced_vector(M - 1, 0, M - 2)));
}
{% endmacro %}

{% macro data(term, s) %}
int N_times{{ s }};
{% if term.kind == "unstr" %}
matrix[N_times{{ s }}, N_times{{ s }}] half_of_later{{ s }};
{% endif %}
{% endmacro %}

{% macro covariances(term, s, own) %}
{% if term.kind == "unstr" %}
vector[N_times{{ s }} * N_times{{ s }}] covariances{{ s }} = to_vector(tcrossprod(vine_root({{ own }}, half_of_later{{ s }})));
{% elif term.kind == "cosy" %}
vector[2] covariances{{ s }} = [1, {{ own }}]';
{% else %}
vector[N_times{{ s }}] covariances{{ s }} = autocovariances({{ own[0] if term.p else "0.0" }}, {{ own[-1] if term.q else "0.0" }}, N_times{{ s }});
{% endif %}
{% endmacro %}
