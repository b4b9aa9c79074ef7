{% block model %}
target += -{{ log_divisor }};  // the Jacobian of parameters that are sampled rescaled
{% endblock %}
