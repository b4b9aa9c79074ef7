// One term of a sum, on n rows. `part` holds where its numbers start in the pool, if they lie in row order; or
// else where its picks start; where its factors start, if it has any; and where its rows of `designs` start and
// how wide they are, if it is their product with the picks.
vector part_values(vector pool, data array[] int part, data array[] int picks, data vector numbers,
                   data matrix designs, data int n) {
  if (part[4]) {
    vector[part[5]] coefficients = pool[picks[part[2]:part[2] + part[5] - 1]];
    if (n == rows(designs)) {  // a slice would be copied
      return designs * coefficients;
    }
    return designs[part[4]:part[4] + n - 1, 1:part[5]] * coefficients;
  } else if (part[3] && part[1]) {
    return pool[part[1]:part[1] + n - 1] .* numbers[part[3]:part[3] + n - 1];
  } else if (part[3]) {
    return pool[picks[part[2]:part[2] + n - 1]] .* numbers[part[3]:part[3] + n - 1];
  } else if (part[1]) {
    return pool[part[1]:part[1] + n - 1];
  }
  return pool[picks[part[2]:part[2] + n - 1]];
}
