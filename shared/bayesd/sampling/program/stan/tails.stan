// One row's element of an input. Indexing it plainly would slow down every other use of the vector.
real element(vector x, data int row) {
  int length = rows(x);
  int at = min(row, length);
  return sum(x[max(at, 1):at]);
}

// log P(low < Y <= high) for one row, from the tail in which the difference keeps its digits.
real row_log_mass(data int kind, data int measure, data real low, data real high, data real trials, real input1,
                  real input2, real input3) {
  real log_mass;
  if (measure == measure_between()) {
    int side = measure_above();
    real larger = row_log_mass(kind, side, low, low, trials, input1, input2, input3);
    if (larger < -log2()) {
      log_mass = log_diff_exp(larger, row_log_mass(kind, side, high, high, trials, input1, input2, input3));
    } else {
      side = measure_below();
      larger = row_log_mass(kind, side, high, high, trials, input1, input2, input3);
      log_mass = log_diff_exp(larger, row_log_mass(kind, side, low, low, trials, input1, input2, input3));
    }
  }
  if (measure != measure_between()) {
#choose log_mass log_tail
  }
  return log_mass;
}
