{# One group term added to the sum before it. `foldable` terms may be columns of a dense design instead. #}
{% block functions %}
// Each row's effect, times its value in Z unless the effect is an intercept.
vector group_term(vector r, data array[] int level, data vector Z) {
  if (rows(Z)) return r[level] .* Z; else return r[level];
}
// Each row's effects times its row of Z. Where rows of Z repeat, each meets each level once, in a table.
vector group_terms(matrix r, data array[] int level, data matrix Z, data int tabled) {
  if (tabled) return repeated(to_vector(Z * r'), level); else return rows_dot_product(r[level], Z);
}
{% endblock %}

{% block data %}
int N_{{ sum }}, N_cell_{{ own }}, N_level_{{ own }}, N_Z_{{ own }}{{ ", M_%s, tabled_%s" % (own, own) if wide }}{{ ", folded_%s" % own if foldable }};
array[N_cell_{{ own }}] int cell_{{ own }};
array[N_level_{{ own }}] int level_{{ own }};
{{ "matrix[N_Z_%s, M_%s]" % (own, own) if wide else "vector[N_Z_%s]" % own }} Z_{{ own }};
{% if shared %}
{{ "array[M_%s] int" % own if wide else "int" }} columns_of_{{ own }};
{% endif %}
{% if foldable %}
matrix[N_{{ sum }}, folded_{{ own }}] dense_{{ own }};
{% endif %}
{% endblock %}

{% block model %}
{% set r = "r_%s[:, columns_of_%s]" % (t, own) if shared else "r_%s" % t %}
{% set term = "group_terms(%s, level_%s, Z_%s, tabled_%s)" % (r, own, own, own) if wide else "group_term(%s, level_%s, Z_%s)" % (r, own, own) %}
{% if foldable %}
vector[N_{{ sum }}] {{ sum }};
if (folded_{{ own }}) {{ sum }} = {{ before }} + dense_{{ own }} * {{ "to_vector(%s)" % r if wide else r }};
else {{ sum }} = repeated({{ before }}, cell_{{ own }}) + {{ term }};
{% else %}
vector[N_{{ sum }}] {{ sum }} = repeated({{ before }}, cell_{{ own }}) + {{ term }};
{% endif %}
{% endblock %}
