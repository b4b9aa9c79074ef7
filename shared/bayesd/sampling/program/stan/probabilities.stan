  // Censoring, truncation, extra zeros and hurdles, for every family.
  if (measure[block] != measure_density() || hurdle[block]) {
    vector[n] log_mass = rep_vector(0, n);
    if (measure[block] == measure_zero() || hurdle[block]) {
#choose log_mass log_zero
      if (hurdle[block]) {
        log_mass = -log1m_exp(log_mass);
      }
    }
    if (measure[block] >= measure_below()) {
      vector[n] log_inside;
#choose log_inside log_mass
      if (by_row[block]) {
        for (row in 1:n) {
          int at = row - 1;
          real first = element(input1, row);
          real second = element(input2, row);
          real third = element(input3, row);
          real of_row = row_log_mass(kind[block], measure[block], sum(numbers[y_at[block] + at:y_at[block] + at]),
                                  sum(numbers[high_at[block] + at:high_at[block] + at]),
                                  sum(numbers[trials_at[block] + at:trials_at[block] + at]), first, second, third);
          log_inside[row:row] = rep_vector(of_row, 1);
        }
      }
      log_mass = log_mass + log_inside;
    }
    if (inflated[block]) {
      vector[rows(input4)] odds = exp(input4);
      vector[n] row_odds = spread(odds, n);
      log_mass = log((row_odds + exp(log_mass)) ./ (row_odds + 1));
    }
    target += dot_product(numbers[weights_at[block]:weights_at[block] + n - 1], log_mass);
  }
