{# The population-level part of a linear predictor. #}
{% block functions %}
// A sum is held once for each of its distinct rows. `cell` repeats those, unless it is empty.
vector repeated(vector values, data array[] int cell) {
  if (size(cell)) return values[cell]; else return values;
}
{% endblock %}

{% block data %}
int N_{{ sum }}, N_cell_{{ own }};
matrix[N_{{ sum }}, {{ b.size }}] X_{{ own }};
array[N_cell_{{ own }}] int cell_{{ own }};
{% endblock %}

{% block model %}
vector[N_{{ sum }}] {{ sum }} = X_{{ own }} * {{ b }};
{% endblock %}
