// The latent value lies below the threshold where y is 1, and above it where y is -1. The first and last
// categories of a cumulative model are one such event, and a category of a sequential model is several.
real threshold_total(data vector y, data vector weights, data int link, vector mu, vector log_disc, vector threshold) {
  vector[rows(y)] against = y .* (mu - threshold);
  if (!is_one(log_disc)) {
    vector[rows(log_disc)] disc = exp(log_disc);
    against = against .* spread(disc, rows(y));
  }
  return total_log_chance(link, against, weights);
}
