{# Thresholds that are sums of a first one and steps, or else that must be checked for their order. #}
{% block data %}
{% if steps %}
int {{ thresholds.size }};
matrix[{{ thresholds.size }}, {{ steps.size }}] {{ thresholds }}_map;
{% endif %}
{% endblock %}

{% block model %}
{% if steps %}
{{ thresholds.type }} {{ thresholds }} = {{ thresholds }}_map * {{ steps }};
{% else %}
if (min({{ thresholds }}[2:] - {{ thresholds }}[:{{ thresholds.size }} - 1]) <= 0) target += negative_infinity();
{% endif %}
{% endblock %}
