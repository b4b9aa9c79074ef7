{# One distribution as the prior of a parameter, or of those of its elements that `name`_at picks. #}
{% block data %}
{% if picked %}
int N_{{ name }};
array[N_{{ name }}] int {{ name }}_at;
{% endif %}
array[{{ arguments }}] {{ "vector[N_%s]" % name if picked else parameter.type }} {{ name }};
{% endblock %}

{% block model %}
{{ parameter }}{{ "[%s_at]" % name if picked }} ~ {{ kind }}({% for k in range(arguments) %}{{ name }}[{{ k + 1 }}]{{ ", " if not loop.last }}{% endfor %});
{% endblock %}
