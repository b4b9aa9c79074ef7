{# The root of a Gaussian process's correlations at its points. #}
{% block data %}
// The points of process {{ t }}: for each length scale, their coordinates.
int M_{{ t }}, D_{{ t }};
array[{{ shape | length }}, M_{{ t }}] vector[D_{{ t }}] points_{{ t }};
real jitter_{{ t }};
{% endblock %}

{% block model %}
// The kernel of process {{ t }}.
matrix[M_{{ t }}, M_{{ t }}] L_{{ t }} = cholesky_decompose(add_diag({% for lscale in shape %}{{ " .* " if not loop.first }}gp_{{ kernel.name }}_cov(points_{{ t }}[{{ loop.index }}], 1.0, {{ lscale }}){% endfor %}, jitter_{{ t }}));
{% endblock %}
