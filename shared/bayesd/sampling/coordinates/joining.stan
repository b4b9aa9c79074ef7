{# The map `joined` of joining.py. #}
{% block data %}
array[J_{{ t }}] int before_level_{{ t }};
vector[J_{{ t }}] follows_level_{{ t }};
{% endblock %}

{% block model %}
// Where a level goes on from another, its first residual gains what the last innovation of that adds.
vector[J_{{ t }}] last_{{ t }} = mdivide_left_tri_low(L_{{ t }}, r_{{ t }}')[M_{{ t }}]';
r_{{ t }}[:, 1] += {{ ar }} * follows_level_{{ t }} .* last_{{ t }}[before_level_{{ t }}];
{% endblock %}
