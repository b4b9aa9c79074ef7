// The normal that v has when its precision is P, and its mean P \ score. This maps z to it, with v's prior.
vector conditional_lp(vector z, vector score, matrix P) {
  matrix[rows(z), rows(z)] C = cholesky_decompose(P);
  vector[rows(z)] v = mdivide_right_tri_low((mdivide_left_tri_low(C, score) + z)', C)';
  target += -sum(log(diagonal(C))) - 0.5 * dot_self(v);
  return v;
}
// Effects r = L v of one level, whose likelihood is about exp(rho (g'r - r'H r / 2)).
matrix dense_effects_lp(vector z, vector g, real rho, data matrix H_root, matrix L) {
  int M = rows(z);
  matrix[M, M] Lambda = L[:, reverse(linspaced_int_array(M, 1, M))];
  vector[M] v = conditional_lp(z, rho * (g' * Lambda)', add_diag(rho * crossprod(H_root' * Lambda), 1.0));
  return to_matrix(Lambda * v, 1, M);
}
// The same where L = diag(sd).
matrix diagonal_effects_lp(vector z, vector g, real rho, data matrix H_reversed, vector sd) {
  int M = rows(z);
  vector[M] s = reverse(sd), scaled = sqrt(rho) * s;
  vector[M] v = conditional_lp(z, rho * s .* reverse(g), add_diag((scaled * scaled') .* H_reversed, 1.0));
  return to_matrix(reverse(s .* v), 1, M);
}
