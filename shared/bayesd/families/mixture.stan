// log(exp(a) + exp(b)). The larger is picked by a factor of 1 or 0, so a vast other one costs it no digits.
// Stan's own log_sum_exp and fmax would take every vector out of plain arrays.
vector log_add(vector a, vector b) {
  vector[rows(a)] lead = a - b, gap = abs(lead), first = 0.5 * (lead ./ (gap + 1e-300)) + 0.5;
  return first .* a + (1 - first) .* b + log(exp(-1 * gap) + 1);
}
