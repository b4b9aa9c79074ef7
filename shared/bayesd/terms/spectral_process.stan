{# The SDs of an approximate Gaussian process's coefficients. #}
{% block data %}
// The squared frequencies of the sines of process {{ t }}, summed over the dimensions of each length scale.
int M_{{ t }};
matrix[M_{{ t }}, {{ shape | length }}] frequencies_{{ t }};
real D_{{ t }}, log_peak_{{ t }}{{ ", smoothness_%s" % t if kernel.name != "exp_quad" }};
{% endblock %}

{% block model %}
// The root of the spectral density of process {{ t }}.
vector[{{ shape | length }}] lscales_{{ t }} = [{{ shape | join(", ") }}]';
vector[M_{{ t }}] squares_{{ t }} = 0.5 * (frequencies_{{ t }} * square(lscales_{{ t }}));
{% set decay = "squares_%s" % t if kernel.name == "exp_quad" else "(smoothness_%s + 0.5 * D_%s) * log1p(squares_%s / smoothness_%s)" % (t, t, t, t) %}
vector[M_{{ t }}] sds_{{ t }} = exp(0.5 * (log_peak_{{ t }} + D_{{ t }} * mean(log(lscales_{{ t }})) - {{ decay }}));
{% endblock %}
