// 1 from zero up, and otherwise 0.
vector heaviside(vector x) {
  return 0.5 * ((x + 1e-100) ./ abs(x + 1e-100) + 1);
}
