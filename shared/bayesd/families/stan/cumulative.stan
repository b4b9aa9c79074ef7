// The latent value lies between two thresholds.
real cumulative_total(data vector weights, data int link, vector mu, vector log_disc, vector lower_threshold,
                      vector upper_threshold) {
  int n = rows(mu);
  vector[n] low = lower_threshold - mu;
  vector[n] high = upper_threshold - mu;
  if (!is_one(log_disc)) {
    vector[rows(log_disc)] disc = exp(log_disc);
    vector[n] discs = spread(disc, n);
    low = low .* discs;
    high = high .* discs;
  }
  if (link == link_cloglog()) {
    vector[n] hazard = exp(low);
    return dot_product(weights, log1m_exp(hazard - exp(high)) - hazard);
  } else if (link == link_logit()) {
    vector[n] odds_low = exp(low);
    vector[n] odds_high = exp(high);
    return dot_product(weights, log((odds_high - odds_low) ./ ((1 + odds_low) .* (1 + odds_high))));
  } else {  // mirrored into the lower tail, where the difference keeps its digits
    vector[n] shift = 0.5 * (low + high + abs(low + high));
    low = low - shift;
    high = high - shift;
    return dot_product(weights, log(chance_below(link, high) - chance_below(link, low)));
  }
}
