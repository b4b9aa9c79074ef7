// The log density, less its constant, of priors of one kind. `x` is each value less its location, over its
// scale. The kinds are numbered in sampling/program/priors.py, which also says what a and b are.
real log_prior(data int kind, vector x, data vector a, data vector b) {
  real total;
  if (kind == 1) {         // normal
    total = -0.5 * dot_self(x);
  } else if (kind == 2) {  // Student's t, Cauchy
    total = dot_product(a, log(1 + square(x)));
  } else if (kind == 3) {  // logistic
    total = -sum(x + 2 * log1p_exp(-x));
  } else if (kind == 4) {  // double exponential
    total = -sum(abs(x));
  } else {
    vector[rows(x)] log_x = log(x);
    total = dot_product(a, log_x);
    if (kind == 5) {         // gamma, exponential, inverse gamma, Weibull
      total -= sum(exp(b .* log_x));
    } else if (kind == 6) {  // lognormal
      total -= dot_product(b, square(log_x));
    } else {                 // beta
      total += dot_product(b, log(1 - x));
    }
  }
  return total;
}
