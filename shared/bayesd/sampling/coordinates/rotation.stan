{# What a term whose levels are related needs, before its independent effects q. #}
{% block functions %}
// As effects_lp, with an SD for each effect.
vector scaled_effects_lp(vector z, vector g, real rho, data vector H, vector sd) {
  vector[rows(z)] C = sqrt(rho * square(sd) .* H + 1), v = (rho * sd .* g ./ C + z) ./ C;
  target += -sum(log(C)) - 0.5 * dot_self(v);
  return sd .* v;
}
vector mixed(vector z, data matrix mixing) {
  if (rows(mixing)) return mixing * z; else return z;
}
{% endblock %}

{% block data %}
// The levels of term {{ t }} are related: their effects are B q, for independent q.
int N_B_{{ t }}, N_mixing_{{ t }};
matrix[N_B_{{ t }}, N_B_{{ t }}] B_{{ t }};
matrix[N_mixing_{{ t }}, N_mixing_{{ t }}] mixing_{{ t }};  // gives z the correlations that the data leave between the q
{% if shape %}
vector[N_B_{{ t }}] base_{{ t }}, slopes_{{ t }};
real power_{{ t }};
{% endif %}
{% endblock %}

{% block model %}
{% if shape %}
vector[N_B_{{ t }}] sds_{{ t }} = exp(power_{{ t }} * log(base_{{ t }} + {{ shape[0] }} * slopes_{{ t }}));
{% endif %}
{% endblock %}
