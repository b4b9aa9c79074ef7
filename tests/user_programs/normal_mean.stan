// A normal mean with a known SD, which has a closed form. `fault` makes it misbehave in one way.
functions {
  real endless(real x) {
    return x < 0 ? x : sqrt(endless(x + 1));
  }
}
data {
  int<lower=0> N;
  vector[N] y;
  real<lower=0> prior_sd;
  int fault;
  int size;
}
transformed data {
  real waste = 0;
  while (fault == 1) waste = sin(waste + 1) + normal_rng(0, 1);
  if (fault == 2) waste = sum(sort_asc(rep_array(1.0, size)));
  while (fault == 3) print("again");
  if (fault == 4) waste = y[N + 1];
  if (fault == 5) waste = endless(0);
  if (fault == 6) print("half is ", N / 2);
}
parameters {
  real mu;
}
model {
  if (fault == 7) reject("never");
  mu ~ normal(0, prior_sd);
  y ~ normal(mu, 1);
}
generated quantities {
  array[2, 3] real cell = {{11, 12, 13}, {21, 22, mu + 1e9}};
  array[fault == 8 ? size : 0] real padding;
  vector[N] log_lik;
  for (n in 1:N) log_lik[n] = normal_lpdf(y[n] | mu, 1);
}
