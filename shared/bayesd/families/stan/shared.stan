// Sums are written `log(x + 1)` on purpose: stanc turns `log(1 + x)` into log1p, which is ten times slower.

// A parameter has one element for each row, or one for all of them. This gives it n.
vector spread(vector x, data int n) {
  if (rows(x) == n) {
    return x;
  } else {
    return rep_vector(sum(x), n);
  }
}

// Whether a parameter that is given as its logarithm is 1 in all rows, as `disc` mostly is.
int is_one(vector log_x) {
  return rows(log_x) == 1 && sum(log_x) == 0;
}

real total(vector x, data vector weights) {
  if (rows(x) == 1) {
    return sum(weights) * sum(x);
  } else {
    return dot_product(weights, x);
  }
}

// `by` has one element, or as many as x.
real total_product(vector x, vector by, data vector weights) {
  if (rows(by) == 1) {
    return sum(by) * total(x, weights);
  } else {
    return dot_product(weights, x .* by);
  }
}

// Below -30, where erfc nears underflow, an asymptotic series takes over.
vector log_Phi(vector x) {
  if (log_sum_exp(-x) < 30) {
    return log(0.5 * erfc(x * -sqrt(0.5)));
  } else {
    vector[rows(x)] beyond = 0.5 * (abs(x + 30) - (x + 30));
    vector[rows(x)] far = square(30 + beyond);
    return log(0.5 * erfc((x + beyond) * -sqrt(0.5)))
             - 0.5 * (far - 900 + log((far + 2 - 3 * inv(far)) * inv(902 - 3.0 / 900)));
  }
}

// An interval is mirrored into the lower tail, where the difference keeps its digits.
vector normal_log_mass(data int side, vector low, vector high) {
  vector[rows(low)] top = high;
  if (side == measure_above()) {
    top = -low;
  } else if (side == measure_between()) {
    top = high - 0.5 * (low + high + abs(low + high));
  }
  vector[rows(low)] log_mass = log_Phi(top);
  if (side == measure_between()) {
    vector[rows(low)] bottom = top - (high - low);
    log_mass = log_mass + log1m_exp(log_Phi(bottom) - log_mass);
  }
  return log_mass;
}
