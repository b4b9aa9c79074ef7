{# Ordered parameters that are sums of a first one and steps, or that must be checked for their order. #}
{% block data %}
{% if steps %}
int {{ thresholds.size }};
matrix[{{ thresholds.size }}, {{ steps.size }}] {{ thresholds }}_map;
{% else %}
int N_{{ thresholds }}_checked;
array[N_{{ thresholds }}_checked] int {{ thresholds }}_low, {{ thresholds }}_high;
{% endif %}
{% endblock %}

{% block model %}
{% if steps %}
{{ thresholds.type }} {{ thresholds }} = {{ thresholds }}_map * {{ steps }};
{% else %}
if (min({{ thresholds }}[{{ thresholds }}_high] - {{ thresholds }}[{{ thresholds }}_low]) <= 0) target += negative_infinity();
{% endif %}
{% endblock %}
