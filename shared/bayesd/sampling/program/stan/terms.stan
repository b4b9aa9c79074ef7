// The operations, numbered as in expr/primitives.py, that non-linear formulas and derived parameters are made of.
vector elementwise(data int operation, vector x, vector y) {
  if (operation == 1) {
    return x + y;
  } else if (operation == 2) {
    return x - y;
  } else if (operation == 3) {
    return x .* y;
  } else if (operation == 4) {
    return x ./ y;
  } else if (operation == 5) {
    return exp(x);
  } else if (operation == 6) {
    return log(x);
  } else if (operation == 7) {
    return abs(x);
  } else if (operation == 8) {
    return sin(x);
  }
  return Phi(x);
}

// What turns the standard normal density of each level's M effects into Student's t, from their sums of squares.
real heavier_tails(vector squares, real df, data int M) {
  real power = (df + M) / 2;
  vector[rows(squares)] kernel = log(1 + squares * (1 / df));
  return rows(squares) * (lgamma(power) - lgamma(df / 2) - 0.5 * M * log(df / 2))
         - power * sum(kernel) + 0.5 * sum(squares);
}
