{# The probabilities of intervals, for a family whose `log_tail` takes one row at a time. #}
{% set row %}
{% for each in given %}{{ ("%s[i]" if each.text == "trials" else "sum(%s[i:i])") % each if each.size else each }}{{ ", " if not loop.last }}{% endfor %}
{% endset %}
{% for side, above in (("below", 0), ("above", 1)) %}
vector {{ name }}_log_{{ side }}(data vector y, {{ arguments }}) {
  vector[rows(y)] result = rep_vector(0, rows(y));
  for (i in 1:rows(y)) result[i:i] = rep_vector({{ name }}_log_tail(y[i], {{ above }}, {{ row }}), 1);
  return result;
}
{% endfor %}
// From the tail in which the difference keeps its digits.
vector {{ name }}_log_between(data vector y, data vector high, {{ arguments }}) {
  vector[rows(y)] result = rep_vector(0, rows(y));
  for (i in 1:rows(y)) {
    real larger = {{ name }}_log_tail(y[i], 1, {{ row }}), smaller;
    if (larger < -log2()) {
      smaller = {{ name }}_log_tail(high[i], 1, {{ row }});
    } else {
      larger = {{ name }}_log_tail(high[i], 0, {{ row }});
      smaller = {{ name }}_log_tail(y[i], 0, {{ row }});
    }
    result[i:i] = rep_vector(log_diff_exp(larger, smaller), 1);
  }
  return result;
}
