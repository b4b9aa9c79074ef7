// Each mu is a category's log odds against the first, and its vector of y marks the rows that have it.
vector {{ name }}_log_density(data array[] vector y{% for k in categories %}, vector mu_{{ k }}{% endfor %}) {
  return {% for k in categories %}y[{{ loop.index }}] .* mu_{{ k }}{{ " + " if not loop.last }}{% endfor %}

         - log({% for k in categories %}exp(mu_{{ k }}) + {% endfor %}1);
}
