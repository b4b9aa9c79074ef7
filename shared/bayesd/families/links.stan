{# All templates avoid `log(1 + x)` and `a * log(x)`, which stanc turns into much slower functions.
   They write `-1 * x` for a long vector, since the interpreter is slower at `-x`. #}
vector inv_probit(vector x) {
  return 0.5 * erfc(x * -sqrt(0.5));
}
vector inv_probit_approx(vector x) {
  return inv_logit(x .* (1.5976 + 0.07056 * square(x)));
}
vector inv_cauchit(vector x) {
  return 0.5 + atan(x) * inv(pi());
}
vector inverse_cloglog(vector x) {
  return -1 * expm1(-1 * exp(x));
}
// Minus the log probability of each row's outcome y, which is 1 or -1.
vector logit_log_loss(data vector y, vector eta) {
  return log(exp((-y) .* eta) + 1);
}
{% for link in ("probit", "probit_approx", "cauchit") %}
// The log probability of each row's outcome y, which is 1 or -1.
vector {{ link }}_log_chance(data vector y, vector eta) {
  vector[rows(y)] x = y .* eta;
  return log(inv_{{ link }}(x));
}
{% endfor %}
// The log probability of an event at y eta. The link is not symmetric, so the other outcome has the log-log link.
vector cloglog_log_chance(data vector y, vector eta) {
  vector[rows(y)] x = y .* eta;
  return log(inverse_cloglog(x));
}
vector loglog_log_chance(data vector y, vector eta) {
  return -1 * exp((-y) .* eta);
}
