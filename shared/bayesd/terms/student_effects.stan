// What turns the standard normal density of each level's M effects into Student's t, from their sums of squares.
real heavier_tails(vector squares, real df, data int M) {
  real power = (df + M) / 2;
  return rows(squares) * (lgamma(power) - lgamma(df / 2) - 0.5 * M * log(df / 2))
         - power * sum(log(squares * (1 / df) + 1)) + 0.5 * sum(squares);
}
