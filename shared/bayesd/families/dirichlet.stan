// Each mu is the log of a category's mean share over that of the first.
vector {{ name }}_log_density(data array[] vector log_y{% for k in categories %}, vector mu_{{ k }}{% endfor %}, {{ phi.argument }} phi) {
  int N = rows(mu_2);
{% for k in categories %}
  vector[N] odds_{{ k }} = exp(mu_{{ k }});
{% endfor %}
  vector[N] a_1 = phi .* inv({% for k in categories %}odds_{{ k }} + {% endfor %}1), result = a_1 .* log_y[1] - lgamma(a_1);
{% for k in categories %}
  vector[N] a_{{ k }} = a_1 .* odds_{{ k }};
  result += a_{{ k }} .* log_y[{{ k }}] - lgamma(a_{{ k }});
{% endfor %}
  return result + lgamma(phi);
}
