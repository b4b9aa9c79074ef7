for (block in 1:n_blocks) {
  int n = block_rows[block];
  vector[slot_rows[block, 1]] input1;
  vector[slot_rows[block, 2]] input2;
  vector[slot_rows[block, 3]] input3;
  vector[slot_rows[block, 4]] input4;
  for (i in first_input[block]:last_input[block]) {
    vector[input_rows[i]] x = part_values(pool, parts[first_part[i]], picks, numbers, row_designs, input_rows[i]);
    for (p in first_part[i] + 1:last_part[i]) {
      x = x + part_values(pool, parts[p], picks, numbers, row_designs, input_rows[i]);
    }
    if (from_link[i]) {
      x = unlink(from_link[i], x);
    }
    if (variances_at[i]) {
      x = sqrt(square(x) + numbers[variances_at[i]:variances_at[i] + n - 1]);
    }
    if (to_link[i] == link_log()) {
      x = log(x);
    } else if (to_link[i] == link_logit()) {
      x = log(x) - log(-x + 1);
    }
    if (log_rates_at[i]) {
      x = x + numbers[log_rates_at[i]:log_rates_at[i] + n - 1];
    }
    if (slot[i] == 1) {
      input1 = x;
    } else if (slot[i] == 2) {
      input2 = x;
    } else if (slot[i] == 3) {
      input3 = x;
    } else {
      input4 = x;
    }
  }

  if (measure[block] == measure_density()) {
    real log_density = 0;
#choose log_density total
    target += log_density;
  }
#include probabilities.stan
}
