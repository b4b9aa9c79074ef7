# Group terms, smooths, monotonic effects, several responses and non-linear formulas.

model(
  "groups",
  bf(y ~ x * f + (x | p | subject) + (1 | item) + (1 | arm:item), sigma ~ z + (1 | p | subject))
)
model("strata", y ~ x + (x | gr(subject, by = arm)) + (1 + z || gr(item, dist = "student")))
model("members", y ~ x + (1 | mm(item, other, weights = cbind(z, rt))), transform(trials, other = rev(item)))
model(
  "smooths",
  bf(y ~ s(x, by = arm, k = 4) + s(z, bs = "cr", k = 5) + s(rt, share, k = 6), sigma ~ s(z, bs = "cc", k = 4))
)
model("tensor", y ~ t2(x, z, k = 4))
model(
  "monotonic",
  y ~ mo(dose) * x + offset(z),
  prior = prior(dirichlet(c(2, 1, 1)), class = simo, coef = modose1)
)
model("shrinkage", y ~ poly(x, 2) + scale(z) + log(rt), prior = prior(horseshoe(2, par_ratio = 0.5)))
model("correlated", bf(mvbind(y, y2) ~ x + (1 | p | subject)) + set_rescor(TRUE), family = student())
model(
  "non-linear",
  bf(rt ~ floor + gain * exp(-z), floor ~ 1 + (1 | subject), gain ~ arm, nl = TRUE),
  prior = prior(normal(1, 1), nlpar = floor) + prior(normal(0, 1), nlpar = gain, lb = -5)
)
