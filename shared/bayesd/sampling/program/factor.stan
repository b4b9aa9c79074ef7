{# A weighted sum of log densities or log probabilities, on all rows or on some. #}
{% block data %}
{% if picked %}
int {{ size }};
{% endif %}
{% for each in stacks + tables %}
int N_{{ each }};
{{ ("array[N_%s, %s] int" if each in positions else "array[N_%s] vector[%s]") % (each, size) if each in stacks else "vector[N_%s]" % each }} {{ each }};
{% endfor %}
{% for each in matrices %}
int N_{{ each }};
matrix[{{ size }}, N_{{ each }}] {{ each }};
{% endfor %}
{% if integers %}
array[{{ size }}] int {{ integers | join(", ") }};
{% endif %}
vector[{{ size }}] {{ vectors | join(", ") }};
{% endblock %}

{% block model %}
// {{ comment }}
{% if picked %}
if ({{ size }}) {
{% endif %}
{% for name, value in locals.items() %}
{{ "  " if picked }}vector[{{ size }}] {{ name }} = {{ value }};
{% endfor %}
{% if into %}
{{ "  " if picked }}{{ into }} {{ sign or "+" }}= {{ weights }} .* ({{ density }});
{% else %}
{{ "  " if picked }}target += {{ sign }}dot_product({{ weights }}, {{ density }});
{% endif %}
{% if picked %}
}
{% endif %}
{% endblock %}
