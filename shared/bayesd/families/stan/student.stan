real student_total(data vector y, data vector weights, vector mu, vector log_sigma, vector log_nu) {
  int n = max(rows(log_sigma), rows(log_nu));
  vector[n] log_c = spread(log_nu, n) + 2 * spread(log_sigma, n);  // c is nu sigma²
  vector[n] c = exp(log_c);
  vector[rows(y)] kernel = y - mu;
  if (n == 1) {
    kernel = log(fma(kernel, kernel, sum(c)));
  } else {
    kernel = log(fma(kernel, kernel, c));
  }
  vector[rows(log_nu)] half = 0.5 * exp(log_nu);
  vector[rows(log_nu)] power = half + 0.5;
  vector[rows(log_nu)] gammas = lgamma(power) - lgamma(half);
  return total(gammas, weights) + total_product(log_c, half, weights) - total_product(kernel, power, weights);
}

real student_log_tail(data real y, data int above, real mu, real log_sigma, real log_nu) {
  return student_t_lcdf((above ? mu - y : y - mu) * exp(-log_sigma) | exp(log_nu), 0, 1);
}
