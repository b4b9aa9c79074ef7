{# The category-specific effects of all rows on the first threshold, then on the second, and so on. #}
{% block model %}
{{ stacked.type }} {{ stacked }} = rep_vector(0, {{ stacked.size }});
{% for each in effects %}
{{ stacked }}[{{ loop.index0 }} * N + 1:{{ loop.index }} * N] = {{ each }};
{% endfor %}
{% endblock %}
