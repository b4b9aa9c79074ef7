{# `strata` holds each one's term, its rows among all their levels, and its covariance. #}
{% block data %}
matrix[{{ size }}, {{ size }}] excess_{{ t }};
{% endblock %}

{% block model %}
// What the relations between the strata add to the density of their standardised effects.
matrix[{{ size }}, {{ strata[0][2].sd.size or 1 }}] v_{{ t }};
{% for own, rows, each in strata %}
{% if each.sd.size %}
v_{{ t }}[{{ rows }}] = q_{{ own }} * inverse(diag_pre_multiply({{ each.sd }}, {{ each.correlation_root }}))';
{% else %}
v_{{ t }}[{{ rows }}, 1] = q_{{ own }} / {{ each.sd }};
{% endif %}
{% endfor %}
target += -0.5 * sum(v_{{ t }} .* (excess_{{ t }} * v_{{ t }}));
{% endblock %}
