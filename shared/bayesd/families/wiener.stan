// Time is in units of bs^2. The drift and the start are seen from the boundary that was reached.
// Up to 1.25, eight images give the density. From then on, it decays with its slowest mode.
vector {{ name }}_log_density(data vector y, {{ arguments }}) {
  int N = rows(y);
  vector[N] side = 1 - 2 * decision, start = decision + side .* {{ "inv_logit(logit_bias)" if logit_bias.size else "rep_vector(inv_logit(logit_bias), N)" }};
  vector[N] drift = side .* mu .* exp(log_bs), time = (y - {{ "exp(log_ndt)" if log_ndt.size else "rep_vector(exp(log_ndt), N)" }}) .* exp(-2 * log_bs);
  vector[N] late = 0.5 * (time - 1.25 + abs(time - 1.25)), early = time - late, rate = -2 * inv(early);
  vector[N] lean = rate .* start, a = exp(rate + lean), b = exp(rate - lean), q = a .* b, q2 = square(q);
  vector[N] ahead = a .* (start + 2 + a .* q .* (start + 4 + a .* q2 .* (start + 6)));
  vector[N] behind = b .* (start - 2 + b .* q .* (start - 4 + b .* q2 .* (start - 6 + b .* q2 .* q .* (start - 8))));
  return log((start + ahead + behind) .* inv(early .* sqrt(early))) + 0.25 * (lean .* start)
         - (0.5 * square(pi())) * late - drift .* (start + 0.5 * (drift .* time)) - 2 * log_bs;
}
