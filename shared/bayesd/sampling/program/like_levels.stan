{# The levels that like_levels.py has rotated away. #}
{% block data %}
// Levels with the same H were rotated into fewer. Those that are left out hold no data, and are counted by class.
int N_alike;
vector[N_alike] left_out;
{{ "array[N_alike] matrix[%s, %s] H_root_alike" % (sd.size, sd.size) if sd.size else "vector[N_alike] H_alike" }};
{% endblock %}

{% block model %}
{% if sd.size %}
for (c in 1:N_alike) {
  matrix[{{ sd.size }}, {{ sd.size }}] seen = diag_pre_multiply({{ sd }}, {{ L }})' * H_root_alike[c];
  target += -left_out[c] * sum(log(diagonal(cholesky_decompose(identity_matrix({{ sd.size }}) + rho_1 * tcrossprod(seen)))));
}
{% else %}
if (N_alike) target += -0.5 * dot_product(left_out, log(rho_1 * square({{ sd }}) * H_alike + 1));
{% endif %}
{% endblock %}
