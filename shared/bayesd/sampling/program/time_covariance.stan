{# The covariance of the first steps of a series at a scale of 1, as `Autocorrelation.covariance` gives it. #}
{% block functions %}
// The Cholesky factor of a correlation matrix, from partial correlations that are moved to lie from 0 to 1.
matrix vine_root(vector shares, data matrix half_of_later) {
  int M = rows(half_of_later);
  matrix[M, M] partial = rep_matrix(0, M, M);
  for (i in 2:M) partial[i, 1:i - 1] = 2 * shares[choose(i - 1, 2) + 1:choose(i, 2)]' - 1;
  return (partial + identity_matrix(M)) .* exp(log(-square(partial) + 1) * half_of_later);
}
// Of a stationary ARMA(1, 1) process, at the lags from 0.
vector autocovariances(real ar, real ma, data int M) {
  real variance = 1 + square(ar + ma) / (1 - square(ar));
  return append_row(variance, (ar * variance + ma) * pow(ar, linspaced_vector(M - 1, 0, M - 2)));
}
{% endblock %}

{% block data %}
int N_times{{ s }};
{% if shares %}
matrix[N_times{{ s }}, N_times{{ s }}] half_of_later{{ s }};
{% endif %}
{% endblock %}

{% block model %}
{% if shares %}
vector[N_times{{ s }} * N_times{{ s }}] {{ covariances }} = to_vector(tcrossprod(vine_root({{ shares }}, half_of_later{{ s }})));
{% elif cosy %}
vector[2] {{ covariances }} = [1, {{ cosy }}]';
{% else %}
vector[N_times{{ s }}] {{ covariances }} = autocovariances({{ "sum(%s)" % ar if ar else "0.0" }}, {{ "sum(%s)" % ma if ma else "0.0" }}, N_times{{ s }});
{% endif %}
{% endblock %}
