// The log probability of an event that holds zero, where an extra zero has these log odds.
vector with_extra_zeros{{ suffix }}(vector log_mass, {{ chance.argument }} log_odds) {
  {{ "vector[rows(log_mass)]" if chance.size else "real" }} odds = exp(log_odds);
  return log((odds + exp(log_mass)) ./ (odds + 1));
}
