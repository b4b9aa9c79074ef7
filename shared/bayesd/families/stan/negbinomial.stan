// lgamma(start + steps) - lgamma(start), by Stirling's formula where that difference would lose its digits.
vector log_rise(vector start, data vector steps, data int n) {
  vector[n] starts = spread(start, n);
  if (sum(inv(start)) > 1e-6) {
    return lgamma(starts + steps) - lgamma(starts);
  } else {
    return (starts - 0.5) .* log1p(steps .* inv(starts)) + steps .* (log(starts + steps) - 1);
  }
}

real negbinomial_total(data vector y, data vector weights, vector log_mu, vector log_shape) {
  vector[rows(log_shape)] shape = exp(log_shape);
  vector[rows(y)] log_ratio = log_mu - spread(log_shape, rows(y));
  vector[rows(y)] log_growth = exp(log_ratio);
  if (sum(shape) < 1e5 * rows(shape)) {  // shape multiplies its rounding error
    log_growth = log(log_growth + 1);
  } else {
    log_growth = log1p(log_growth);
  }
  real result = dot_product(weights .* y, log_ratio - log_growth) - total_product(log_growth, shape, weights);
  if (rows(shape) == 1 && max(y) < rows(y)) {  // once for each count, and not for each row
    int counts = to_int(max(y)) + 1;
    vector[counts] rises = log_rise(shape, linspaced_vector(counts, 0, counts - 1), counts);
    result += dot_product(weights, rises[to_int(to_array_1d(y + 1))]);
  } else {
    result += dot_product(weights, log_rise(shape, y, rows(y)));
  }
  return result;
}

vector negbinomial_log_zero(vector log_mu, vector log_shape) {
  vector[rows(log_mu)] log_shapes = spread(log_shape, rows(log_mu));
  return -exp(log_shapes) .* log1p_exp(log_mu - log_shapes);
}

real negbinomial_log_tail(data real y, data int above, real log_mu, real log_shape) {
  if (above) {
    return beta_lcdf(inv_logit(log_mu - log_shape) | y + 1, exp(log_shape));
  }
  return beta_lcdf(inv_logit(log_shape - log_mu) | exp(log_shape), y + 1);
}
