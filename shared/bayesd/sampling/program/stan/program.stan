// Any regression model, given as data, in coordinates z in which its posterior is nearly standard normal.
//
// The map from z is an exact change of variables whatever numbers describe it: poor ones cost speed, never
// correctness. Only z is written out. sampling/coordinates/transport.py applies the same map to the draws.
//
// `stanc --O1` keeps a vector's values and gradients in two plain arrays, several times faster than one
// node for each element, but only if no element is picked out alone and every function that meets the
// vector allows it. Hence `sum(x[i:i])` for `x[i]`, and no `append_row` or `to_matrix`.
functions {
#include channels.stan
#include priors.stan
#include terms.stan
#include likelihood_functions.stan
}
data {
  // Hyperparameters (SDs, correlations, sigma, nu...), unconstrained: correlated, scaled and skewed.
  int n_hyper;
  matrix[n_hyper, n_hyper] hyper_root;
  array[5] vector[n_hyper] warp;

  // Coefficients and thresholds, unconstrained: normal given the hyperparameters.
  int n_coefficients;
  matrix[n_coefficients, n_hyper] coefficient_drift;
  matrix[n_coefficients, n_coefficients] coefficient_root;
  matrix[n_coefficients, n_hyper] coefficient_shares;  // of their variance, owed to each SD
  vector[n_coefficients] prior_shares;                 // of their precision, owed to their priors
  vector[n_hyper + n_coefficients] center;

  // The values of the scalars: unbounded, bounded on one side, on both, constant, and then thresholds.
  int n_unbounded;
  array[n_unbounded] int unbounded;
  int n_one_sided;
  array[n_one_sided] int one_sided;
  vector[n_one_sided] bound;
  vector[n_one_sided] direction;
  int n_two_sided;
  array[n_two_sided] int two_sided;
  vector[n_two_sided] floor_value;
  vector[n_two_sided] span;
  int n_constants;
  vector[n_constants] constants;
  int n_thresholds;
  int n_steps;
  array[n_steps] int steps;
  matrix[n_thresholds, n_steps] threshold_map;

  // Priors, in runs of one kind.
  int n_prior_runs;
  array[n_prior_runs] int prior_kind;
  array[n_prior_runs + 1] int prior_start;
  int n_priors;
  array[n_priors] int prior_value;
  array[5] vector[n_priors] prior_numbers;
  int gauge;     // where the pool has d, if some values are held multiplied by exp(d): see sampling/coordinates/gauge.py
  int n_gauged;

  // Group terms. A term's effects are stored column by column.
  int n_terms;
  int n_effects;
  array[n_terms] int width;
  array[n_terms + 1] int effect_start;
  int widest;
  array[n_terms, widest] int sd_value;
  array[n_terms] int df_value;  // 0 unless the effects are Student's t
  // Partial correlations lie below the diagonal of a matrix whose columns are reversed. Λ times the inverse
  // root in the model block is then triangular, so that z keeps its meaning as the SDs change.
  array[n_terms, widest, widest] int angle_cell;
  array[n_terms] matrix[widest, widest] angle_mask;
  array[n_terms] matrix[widest, widest] angle_center;
  array[n_terms] matrix[widest, widest] angle_power;  // from the LKJ prior and the Jacobian
  array[n_terms] vector[n_hyper] noise_shares;  // of the noise that hides a term's effects, owed to each SD

  // What the data says of each level: information H, and pull g = g0 - G x given all that comes before, x.
  vector[n_effects] information;          // terms of one column
  int n_classes;                          // wider terms, for classes of levels with much the same H
  array[n_terms + 1] int class_start;
  array[n_classes, 2] int class_levels;
  array[n_classes] matrix[widest, widest] information_root;
  vector[n_effects] pull;
  array[n_terms + 1] int thin_start;      // G is a product of two thin matrices, plus a sparse one
  int thickest;
  matrix[n_effects, thickest] left_factors;
  int n_before;
  matrix[thin_start[n_terms + 1] - 1, n_before] right_factors;
  array[n_terms + 1] int sparse_start;
  vector[sparse_start[n_terms + 1] - 1] sparse_values;
  array[sparse_start[n_terms + 1] - 1] int sparse_columns;
  array[n_effects + n_terms] int sparse_rows;
  array[n_terms] int n_stretched;         // directions in which a term's levels are free to move together
  matrix[n_effects, max(append_array(n_stretched, {0}))] stretches;

  // Linear predictors. Dense products of design rows and coefficients fill a pool of numbers, and each
  // predictor is a sum of parts, most of which pick, for each row, one number from the pool.
  int n_pool;
  int n_products;
  array[n_products] int product_sets;      // of coefficients: one, or one for each level
  array[n_products] int product_target;
  array[n_products] int product_adds;      // to what is there already
  array[n_products] int product_operation; // if not 0, it is no product, but that on two halves of its sources
  array[n_products + 1] int design_start;
  int design_width;
  matrix[design_start[n_products + 1] - 1, design_width] designs;
  array[n_products + 1] int source_start;
  array[source_start[n_products + 1] - 1] int sources;

#include likelihood_data.stan
}
transformed data {
  real one = n_pool > 0;  // given a literal, stanc swaps log(1 + x) for log1p(x), which is ten times slower
  int n_scalars = n_hyper + n_coefficients;
  int n_sampled = n_scalars + n_effects;
  matrix[widest, widest] half_of_later = rep_matrix(0, widest, widest);
  matrix[widest, widest] reversal = rep_matrix(0, widest, widest);
  matrix[widest, widest] identity = identity_matrix(widest);
  for (j in 1:widest) {
    reversal[j, widest + 1 - j] = 1;
    half_of_later[j + 1:widest, j] = rep_vector(0.5, widest - j);
  }
}
parameters {
  vector[n_sampled] z;
}
model {
  // In order: the scalars' distances from `center`, the group effects, the scalars' values, the products.
  vector[n_pool] pool = rep_vector(0, n_pool);
  vector[n_hyper] growth;  // of each variance since the approximation, as a fraction

  {
    vector[n_hyper] w = hyper_root * z[1:n_hyper];
    vector[n_hyper] squeezed = asinh(w);
    vector[n_hyper] below = warp[4] .* exp(-2 * squeezed);
    vector[n_hyper] above = warp[5] .* exp(2 * squeezed);
    vector[n_hyper] hyper = warp[1] + warp[2] .* w + warp[3] .* squeezed - below + above;
    target += sum(log(warp[2] + (warp[3] + 2 * (below + above)) ./ sqrt(1 + square(w))));
    growth = exp(2 * hyper) - one;

    vector[n_coefficients] spread
      = inv_sqrt(prior_shares + (1 - prior_shares) ./ (1 + coefficient_shares * growth));
    target += sum(log(spread));
    pool[1:n_hyper] = hyper;
    pool[n_hyper + 1:n_scalars] = coefficient_drift * hyper
                                  + coefficient_root * (spread .* z[n_hyper + 1:n_scalars]);
  }

  vector[n_scalars] unconstrained = center + pool[1:n_scalars];
  {
    int at = n_sampled;
    pool[at + 1:at + n_unbounded] = unconstrained[unbounded];
    at += n_unbounded;
    if (n_one_sided) {
      vector[n_one_sided] log_distance = unconstrained[one_sided];
      pool[at + 1:at + n_one_sided] = bound + direction .* exp(log_distance);
      target += sum(log_distance);
      at += n_one_sided;
    }
    if (n_two_sided) {
      vector[n_two_sided] log_odds = unconstrained[two_sided];
      vector[n_two_sided] log_share = -log1p_exp(-log_odds);
      pool[at + 1:at + n_two_sided] = floor_value + span .* exp(log_share);
      target += sum(2 * log_share - log_odds);
      at += n_two_sided;
    }
    if (n_constants) {
      pool[at + 1:at + n_constants] = constants;
      at += n_constants;
    }
    if (n_thresholds) {
      pool[at + 1:at + n_thresholds] = threshold_map * pool[steps];
    }
  }

  for (run in 1:n_prior_runs) {
    int a = prior_start[run];
    int b = prior_start[run + 1] - 1;
    vector[b - a + 1] standard = pool[prior_value[a:b]];
    if (gauge) {
      standard = standard .* exp(rep_vector(-sum(pool[gauge:gauge]), b - a + 1) .* prior_numbers[5, a:b]);
    }
    standard = (standard - prior_numbers[1, a:b]) .* prior_numbers[2, a:b];
    target += log_prior(prior_kind[run], standard, prior_numbers[3, a:b], prior_numbers[4, a:b]);
  }
  if (gauge) {
    target += -n_gauged * sum(pool[gauge:gauge]);
  }

  for (t in 1:n_terms) {
    int M = width[t];
    int a = effect_start[t];
    int b = effect_start[t + 1] - 1;
    int n = b - a + 1;
    int before = n_scalars + a - 1;
    real precision = 1 / (1 + dot_product(noise_shares[t], growth));
    vector[M] sds = pool[sd_value[t, 1:M]];

    vector[n] g = pull[a:b]
                  - left_factors[a:b, 1:thin_start[t + 1] - thin_start[t]]
                    * (right_factors[thin_start[t]:thin_start[t + 1] - 1, 1:before] * pool[1:before]);
    if (sparse_start[t + 1] > sparse_start[t]) {
      int first = sparse_start[t];
      int last = sparse_start[t + 1] - 1;
      g = g - csr_matrix_times_vector(n, before, sparse_values[first:last], sparse_columns[first:last],
                                      sparse_rows[a + t - 1:b + t], pool[1:before]);
    }

    vector[n] noise = z[before + 1:before + n];
    if (n_stretched[t]) {
      noise = noise + stretches[a:b, 1:n_stretched[t]] * (stretches[a:b, 1:n_stretched[t]]' * noise);
    }

    // With u = Λ v and Λ Λ' the effects' covariance, v is about normal with precision I + Λ' H Λ and mean
    // that precision's inverse times Λ' g. That is non-centred for a level with little data, and centred
    // for one with much.
    if (M == 1) {
      real scale = sum(sds);
      vector[n] shrunk = inv_sqrt(1 + rep_vector(precision * square(scale), n) .* information[a:b]);
      vector[n] v = shrunk .* (shrunk .* g * (precision * scale) + noise);
      target += sum(log(shrunk)) - 0.5 * dot_self(v);
      if (df_value[t]) {
        vector[n] squares = square(v);
        real df = sum(pool[df_value[t]:df_value[t]]);
        target += heavier_tails(squares, df, M);
      }
      pool[before + 1:before + n] = scale * v;
    } else {
      int J = n %/% M;
      matrix[M, M] angles;
      matrix[J, M] pulls;
      matrix[J, M] noises;
      for (m in 1:M) {
        angles[ : , m] = pool[angle_cell[t, m, 1:M]];
        pulls[ : , m] = g[(m - 1) * J + 1:m * J];
        noises[ : , m] = noise[(m - 1) * J + 1:m * J];
      }
      matrix[M, M] partial = tanh(angles .* angle_mask[t, 1:M, 1:M] + angle_center[t, 1:M, 1:M]);
      matrix[M, M] log_rest = log(one - square(partial));
      target += sum(log_rest .* angle_power[t, 1:M, 1:M]);
      matrix[M, M] Lambda = diag_pre_multiply(sds, (partial + reversal[1:M, widest - M + 1:widest])
                                                   .* exp(log_rest * half_of_later[1:M, 1:M]));
      matrix[J, M] pulled = pulls * (precision * Lambda);
      matrix[J, M] vs;
      for (c in class_start[t]:class_start[t + 1] - 1) {
        int first = class_levels[c, 1];
        int last = class_levels[c, 2];
        matrix[M, M] seen = Lambda' * information_root[c, 1:M, 1:M];
        matrix[M, M] root = cholesky_decompose(identity[1:M, 1:M] + precision * tcrossprod(seen));
        matrix[M, M] inverse_root = inverse(root);
        vs[first:last] = (pulled[first:last] * inverse_root' + noises[first:last]) * inverse_root;
        target += (first - last - 1) * sum(log(diagonal(root)));
      }
      target += -0.5 * dot_self(to_vector(vs));
      if (df_value[t]) {
        vector[J] squares = rows_dot_self(vs);
        real df = sum(pool[df_value[t]:df_value[t]]);
        target += heavier_tails(squares, df, M);
      }
      matrix[J, M] effects = vs * Lambda';
      pool[before + 1:before + n] = to_vector(effects);
    }
  }

  for (p in 1:n_products) {
    int first = design_start[p];
    int last = design_start[p + 1] - 1;
    int inner = source_start[p + 1] - source_start[p];
    int sets = product_sets[p];
    int a = product_target[p];
    int b = a + (last - first + 1) * sets - 1;
    array[inner] int from = sources[source_start[p]:source_start[p + 1] - 1];
    if (product_operation[p]) {
      int n = inner %/% 2;
      vector[n] left = pool[from[1:n]];
      vector[n] right = pool[from[n + 1:inner]];
      pool[a:a + n - 1] = elementwise(product_operation[p], left, right);
    } else if (product_adds[p]) {
      pool[a:b] = pool[a:b] + designs[first:last, 1:inner] * pool[from];
    } else if (sets == 1) {
      pool[a:b] = designs[first:last, 1:inner] * pool[from];
    } else {
      matrix[sets, inner] by_level;
      for (m in 1:inner) {
        by_level[ : , m] = pool[from[m]:from[m] + sets - 1];
      }
      matrix[sets, last - first + 1] table = by_level * designs[first:last, 1:inner]';
      pool[a:b] = to_vector(table);
    }
  }

#include likelihood.stan
}
