{% block functions %}
// The Cholesky factor of a correlation matrix, from the atanh of its partial correlations, with their LKJ prior.
matrix correlation_root_lp(vector y, data vector lkj_powers, data matrix half_of_later) {
  int M = rows(lkj_powers);
  matrix[M, M] partial = rep_matrix(0, M, M);
  for (i in 2:M) partial[i, 1:i - 1] = tanh(y[choose(i - 1, 2) + 1:choose(i, 2)])';
  matrix[M, M] log_rest = log(-square(partial) + 1);
  target += sum(log_rest * lkj_powers);
  return (partial + identity_matrix(M)) .* exp(log_rest * half_of_later);
}
{% endblock %}

{% block data %}
array[choose({{ M }}, 2)] int cor_{{ t }}_at;
vector[{{ M }}] lkj_powers_{{ t }};
matrix[{{ M }}, {{ M }}] half_of_later_{{ t }};
{% endblock %}

{% block model %}
matrix[{{ M }}, {{ M }}] L_{{ t }} = correlation_root_lp(free[cor_{{ t }}_at], lkj_powers_{{ t }}, half_of_later_{{ t }});
{% endblock %}
