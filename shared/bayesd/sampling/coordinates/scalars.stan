{# One named parameter. Its elements come in runs, each from one source. #}
{% block data %}
{% if variable.size %}
int {{ ([variable.size] + (runs | map(attribute="size") | list if runs[1:] else [])) | join(", ") }};
{% endif %}
{% for run in runs %}
{% if run.picked %}
array[{{ run.size }}] int {{ run.name }}_at;
{% endif %}
{% if run.numbers %}
{{ "vector[%s]" % run.size if variable.size else "real" }} {{ run.numbers | join(", ") }};
{% endif %}
{% endfor %}
{% endblock %}

{% block model %}
{% if runs[1:] or not runs %}
{{ variable.type }} {{ variable }} = rep_vector(0, {{ variable.size }});
{% endif %}
{% for run in runs %}
{% set own = "free[%s_at]" % run.name %}
{% set u = own if variable.size else "sum(%s)" % own %}
{% set lb, ub = run.name ~ "_lb", run.name ~ "_ub" %}
{% set value = {
  "unbounded": u,
  "positive": "exp(%s)" % u,
  "above": "%s + exp(%s)" % (lb, u),
  "below": "%s - exp(%s)" % (ub, u),
  "between": "%s + (%s - %s) .* inv_logit(%s)" % (lb, ub, lb, u),
}.get(run.source, run.value) %}
{% if runs[1:] %}
{% set before = runs[:loop.index0] | map(attribute="size") | list %}
{{ variable }}[{{ (before + [1]) | join(" + ") }}:{{ (before + [run.size]) | join(" + ") }}] = {{ value }};
{% else %}
{{ variable.type }} {{ variable }} = {{ value }};
{% endif %}
{% if run.source == "between" %}
target += -sum({{ own }} + 2 * log1p_exp(-{{ own }}));
{% elif run.source in ("positive", "above", "below") %}
target += sum({{ own }});
{% endif %}
{% endfor %}
{% endblock %}
