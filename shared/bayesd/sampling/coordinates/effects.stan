{# The map of transport.py from z to one group term's effects, or to their `marginal` likelihood.
   `df` is given if they are Student's t. #}
{% block functions %}
{% include "terms/student_effects.stan" %}
{% include "sampling/coordinates/kernel.stan" %}
// G x for a sparse G, as differences of a running sum: the interpreter's csr_matrix_times_vector is dense.
vector sparse_times(vector x, data vector entries, data array[] int columns, data array[] int row_ends) {
  vector[size(row_ends)] sums = cumulative_sum(entries .* x[columns])[row_ends];
  return sums[2:] - sums[:size(row_ends) - 1];
}
// A level's data give its effect r a likelihood of about exp(rho (g r - H r^2 / 2)). With r = sd v, this maps z to
// the normal that v then has: non-centred for a level with little data, and centred for one with much.
vector {{ "student_" if df }}effects_lp(vector z, vector g, real rho, data vector H, real sd{{ ", real df" if df }}) {
  vector[rows(z)] C = sqrt(rep_vector(rho * square(sd), rows(z)) .* H + 1), v = (rho * sd * g ./ C + z) ./ C;
  target += -sum(log(C)) - 0.5 * dot_self(v){{ " + heavier_tails(square(v), df, 1)" if df }};
  return sd * v;
}
// The marginal likelihood of effects whose data give them exactly exp(rho (g r - H r^2 / 2)). One may stand for many.
void marginal_lp(vector g, real rho, data vector H, data vector counts, real sd) {
  vector[rows(g)] precision = rep_vector(rho * square(sd), rows(g)) .* H + 1;
  target += 0.5 * (square(rho * sd) * dot_product(g, g ./ precision) - dot_product(counts, log(precision)));
}
{% if marginal %}
// The marginal likelihood of several effects r of a level, whose data give them exp(rho (g'r - r'H r / 2)). With
// r = Lambda v, v has the precision C C' = I + rho Lambda' H Lambda. Each entry of C is a vector over the levels.
void joint_marginal_lp(vector g, real rho, data matrix H_root, data vector counts, vector sd, matrix L) {
{% else %}
// For several effects of a level, with likelihood about exp(rho (g'r - r'H r / 2)): r = Lambda v, where v has the
// precision C C' = I + rho Lambda' H Lambda. Each entry of C is a vector over the levels.
matrix {{ "student_" if df }}joint_effects_lp(vector z, vector g, real rho, data matrix H_root, vector sd, matrix L{{ ", real df" if df }}) {
{% endif %}
  int M = rows(sd), J = rows(g) %/% M;
  matrix[M, M] Lambda = diag_pre_multiply(sd, L[:, reverse(linspaced_int_array(M, 1, M))]);
  matrix[J * M, M] seen = H_root * (sqrt(rho) * Lambda);
  matrix[J, M] v;
  for (m in 1:M) v[:, m] = g[(m - 1) * J + 1:m * J];
  v = v * (rho * Lambda);
  array[M, M] vector[J] C;
  for (i in 1:M) {
    for (k in 1:i) {
      vector[J * M] products = seen[:, i] .* seen[:, k];
      vector[J] rest = products[1:J];
      for (m in 2:M) rest += products[(m - 1) * J + 1:m * J];
      for (m in 1:k - 1) rest -= C[i, m] .* C[k, m];
      if (k < i) C[i, k] = rest ./ C[k, k]; else C[i, i] = sqrt(rest + 1);
    }
    for (m in 1:i - 1) v[:, i] -= C[i, m] .* v[:, m];
    v[:, i] ./= C[i, i];
    target += -{{ "dot_product(counts, " if marginal else "sum(" }}log(C[i, i]));
  }
{% if marginal %}
  target += 0.5 * dot_self(to_vector(v));
{% else %}
  for (i in reverse(linspaced_int_array(M, 1, M))) {
    vector[J] rest = v[:, i] + z[(i - 1) * J + 1:i * J];
    for (m in i + 1:M) rest -= C[m, i] .* v[:, m];
    v[:, i] = rest ./ C[i, i];
  }
  target += -0.5 * dot_self(to_vector(v)){{ " + heavier_tails(rows_dot_self(v), df, M)" if df }};
  return v * Lambda';
{% endif %}
}
// For many effects of a level, with likelihood about exp(rho (g'r - r'H r / 2)): r = Lambda v, where v has the
// precision C C' = I + rho Lambda' H Lambda. A class of levels shares one H.
matrix {{ "student_" if df }}wide_effects_lp(vector z, vector g, real rho, data array[] matrix H_root, data array[] int class_ends,
{{ "        " if df }}                       vector sd, matrix L{{ ", real df" if df }}) {
  int M = rows(sd), J = rows(z) %/% M;
  matrix[M, M] Lambda = diag_pre_multiply(sd, L[:, reverse(linspaced_int_array(M, 1, M))]);
  matrix[J, M] scores, v;
  for (m in 1:M) scores[:, m] = g[(m - 1) * J + 1:m * J];
  for (m in 1:M) v[:, m] = z[(m - 1) * J + 1:m * J];
  scores = scores * (rho * Lambda);
  for (c in 1:size(H_root)) {
    int first = class_ends[c] + 1, last = class_ends[c + 1];
    matrix[M, M] C = cholesky_decompose(identity_matrix(M) + rho * tcrossprod(Lambda' * H_root[c])), S = inverse(C);
    v[first:last] = (scores[first:last] * S' + v[first:last]) * S;
    target += (first - last - 1) * sum(log(diagonal(C)));
  }
  target += -0.5 * dot_self(to_vector(v)){{ " + heavier_tails(rows_dot_self(v), df, M)" if df }};
  return v * Lambda';
}
{% endblock %}

{% block data %}
{% set n = "J_%s * %s" % (t, M) if M else "J_%s" % t %}
// Group term {{ t }}: each level's information H, and its score g0 - G x, where G is {{ "U in some columns" if integrated else "U V" }} plus a sparse matrix.
int J_{{ t }}, before_{{ t }}, rank_{{ t }}, entries_{{ t }}{{ ", classes_%s" % t if by_class }}{{ ", stretches_%s" % t if not last }};
{% if kernel and kernel.diagonal %}
matrix[{{ M }}, {{ M }}] H_reversed_{{ t }};
{% elif M and not by_class %}
matrix[{{ n }}, {{ M }}] H_root_{{ t }};
{% elif by_class %}
array[classes_{{ t }}] matrix[{{ M }}, {{ M }}] H_root_{{ t }};
array[classes_{{ t }} + 1] int class_ends_{{ t }};
{% endif %}
vector[{{ n }}] {{ "H_%s, " % t if not M }}g0_{{ t }}, row_scale_{{ t }};
matrix[{{ n }}, rank_{{ t }}] U_{{ t }};
{% if integrated %}
array[rank_{{ t }}] int U_at_{{ t }};
{% else %}
matrix[rank_{{ t }}, before_{{ t }}] V_{{ t }};
{% endif %}
vector[entries_{{ t }}] G_{{ t }};
array[entries_{{ t }}] int columns_{{ t }};
array[{{ n }} + 1] int row_ends_{{ t }};
vector[N_hyper] noise_shares_{{ t }};
{% if marginal %}
vector[J_{{ t }}] counts_{{ t }};  // levels with the same H may have been rotated into fewer
{% endif %}
{% if not last %}
matrix[{{ n }}, stretches_{{ t }}] S_{{ t }};  // widens z where the levels can rise together as a later term's fall
{% endif %}
{% endblock %}

{% block parameters %}
{% if not integrated %}
vector[{{ "J_%s * %s" % (t, M) if M else "J_%s" % t }}] z_{{ t }};
{% endif %}
{% endblock %}

{% block model %}
// The effects of group term {{ t }}, {{ "integrated out" if integrated else "with their prior" }}. rho follows the noise that hides them.
{% if integrated %}
real rho_{{ t }} = exp(-2 * dot_product(noise_shares_{{ t }}, hyper));
{% else %}
real rho_{{ t }} = 1 / (1 + dot_product(noise_shares_{{ t }}, growth));
{% endif %}
{% set V_x = "x[U_at_%s]" % t if integrated else "(V_%s * x[1:before_%s])" % (t, t) %}
vector[rows(g0_{{ t }})] g_{{ t }} = g0_{{ t }} - U_{{ t }} * {{ V_x }}{{ "" if last else ", wider_%s = z_%s + S_%s * (S_%s' * z_%s)" % (t, t, t, t, t) }};
if (entries_{{ t }}) g_{{ t }} -= row_scale_{{ t }} .* sparse_times(x, G_{{ t }}, columns_{{ t }}, row_ends_{{ t }});
{% if integrated and not marginal %}
vector[rows(g0_{{ t }})] z_{{ t }} = rep_vector(0, rows(g0_{{ t }}));  // at their mean, the density is the marginal one
{% endif %}
{% set z = "%s_%s" % ("z" if last else "wider", t) %}
{% set known = "%s, g_%s, rho_%s" % ("mixed(%s, mixing_%s)" % (z, t) if rotated else z, t, t) %}
{% set r = "%s_%s" % ("q" if rotated else "r", t) %}
{% if marginal and M %}
joint_marginal_lp(g_{{ t }}, rho_{{ t }}, H_root_{{ t }}, counts_{{ t }}, {{ sd }}, {{ L }});
{% elif marginal %}
marginal_lp(g_{{ t }}, rho_{{ t }}, H_{{ t }}, counts_{{ t }}, {{ sd }});
{% elif kernel and kernel.diagonal %}
matrix[1, {{ M }}] {{ r }} = diagonal_effects_lp({{ known }}, H_reversed_{{ t }}, {{ sd }} * sds_{{ t }});
{% elif kernel and kernel.several_levels %}
matrix[J_{{ t }}, {{ M }}] {{ r }} = {{ "wide" if by_class else "joint" }}_effects_lp({{ known }}, H_root_{{ t }}, {{ "class_ends_%s, " % t if by_class }}rep_vector({{ sd }}, {{ M }}), L_{{ t }});
{% elif kernel %}
matrix[1, {{ M }}] {{ r }} = dense_effects_lp({{ known }}, H_root_{{ t }}[1], {{ sd }} * L_{{ t }});
{% elif scaled %}
vector[J_{{ t }}] {{ r }} = scaled_effects_lp({{ known }}, H_{{ t }}, {{ sd }} * sds_{{ t }});
{% elif M %}
matrix[J_{{ t }}, {{ M }}] {{ r }} = {{ "student_" if df }}{{ "wide" if by_class else "joint" }}_effects_lp({{ known }}, H_root_{{ t }}, {{ "class_ends_%s, " % t if by_class }}{{ sd }}, {{ L }}{{ ", %s" % df if df }});
{% else %}
vector[J_{{ t }}] {{ r }} = {{ "student_" if df }}effects_lp({{ known }}, H_{{ t }}, {{ sd }}{{ ", %s" % df if df }});
{% endif %}
{% if not last %}
x[before_{{ t }} + 1:before_{{ t + 1 }}] = {{ "to_vector(%s)" % r if M else r }};
{% endif %}
{% if rotated %}
{{ "matrix[J_%s, %s]" % (t, M) if M else "vector[J_%s]" % t }} r_{{ t }} = B_{{ t }} * {{ r }};
{% endif %}
{% endblock %}
