{# The root of the covariance of a series' latent residuals. #}
{% block functions %}
{% import "terms/autocorrelation.stan" as series %}
{{ series.functions() -}}
{% endblock %}

{% block data %}
{% import "terms/autocorrelation.stan" as series %}
// The steps of a series in term {{ t }}.
int M_{{ t }};
array[M_{{ t }} * M_{{ t }}] int cells_{{ t }};
{% if kernel.term.cov %}
real jitter_{{ t }};
{{ series.data(kernel.term, "_%s" % t) -}}
{% endif %}
{% endblock %}

{% block model %}
{% import "terms/autocorrelation.stan" as series %}
{% set term, M = kernel.term, "M_%s" % t %}
// How the latent residuals of a series covary.
{% if term.cov %}
{{ series.covariances(term, "_%s" % t, "[%s]'" % shape | join(", ") if term.kind == "unstr" else shape[0] if term.kind == "cosy" else shape) -}}
matrix[{{ M }}, {{ M }}] L_{{ t }} = cholesky_decompose(add_diag(to_matrix(covariances_{{ t }}[cells_{{ t }}], {{ M }}, {{ M }}), jitter_{{ t }} * sum(covariances_{{ t }}[1:1])));
{% else %}
vector[{{ shape | length + 2 }}] weights_{{ t }} = [1, {{ shape | join(", ") }}, 0]';
matrix[{{ M }}, {{ M }}] L_{{ t }} = to_matrix(weights_{{ t }}[cells_{{ t }}], {{ M }}, {{ M }});
{% endif %}
{% endblock %}
