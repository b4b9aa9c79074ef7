# Mixtures, thresholds by group, hazards, diffusion, and responses in columns.

model(
  "mixture", bf(rt ~ x, theta2 ~ z, sigma2 = "sigma1"),
  family = mixture(lognormal, lognormal),
  prior = prior(normal(0, 1), dpar = theta2) + prior(normal(0, 1), dpar = mu1) + prior(normal(0, 1), dpar = mu2)
)
model(
  "thresholds by group", rating | thres(gr = arm) ~ x + (1 | subject),
  transform(trials, rating = ifelse(hit & z > 0.7, 0, rating)), family = hurdle_cumulative()
)
model(
  "hazards", rt | cens(hit) + bhaz(gr = arm) ~ x, family = cox(),
  newdata = trials[c(2, 9, 31, 40), ], without = c("epred", "effects") # brms needs two rows of each group
)
model("shares", cbind(share, rest) ~ x, transform(trials, rest = 1 - share), family = dirichlet())
model(
  "rarer families",
  bf(y ~ x, family = asym_laplace()) + bf(angle ~ x, family = von_mises()) + bf(count ~ x, family = geometric()) +
    bf(rt ~ x, family = inverse.gaussian("log")) + set_rescor(FALSE),
  transform(trials, angle = atan(y))
)
model("multinomial", cbind(successes, rest) | trials(n) ~ x, transform(trials, rest = n - successes), family = multinomial())
# brms's density needs RWiener, and its expected value takes the bias for a distance. brm() compares the parameters.
model("diffusion", bf(rt | dec(hit) ~ x, bs ~ arm), family = wiener(), without = c("log_lik", "epred"))
