# Every family, and what may be added to a response. A model of several responses covers several at once.

# The data has a copy of `column` for each family, since responses need names of their own.
several <- function(name, column, families, left = "%s", change = identity, ...) {
  names <- paste0("y", seq_along(families))
  data <- trials
  data[names] <- list(change(data[[column]]))
  forms <- Map(function(y, family) bf(paste(sprintf(left, y), "~ x"), family = family), names, families)
  model(name, Reduce(`+`, forms) + set_rescor(FALSE), data, ...)
}
some_zero <- function(values) replace(values, c(2, 11, 17, 30, 41), 0)

several("continuous", "y", list(gaussian(), student(), skew_normal(), exgaussian()))
several("positive", "rt", list(lognormal(), shifted_lognormal(), Gamma("log"), weibull(), exponential()))
several("hurdles", "rt", list(hurdle_lognormal(), hurdle_gamma()), change = some_zero)
several("poisson", "count", list(poisson(), zero_inflated_poisson(), hurdle_poisson()))
several("negbinomial", "count", list(negbinomial(), zero_inflated_negbinomial(), hurdle_negbinomial()))
several(
  "binomial",
  "successes",
  list(binomial("probit"), beta_binomial(), zero_inflated_binomial()),
  "%s | trials(n)"
)
several(
  "ordinal",
  "rating",
  list(cumulative("probit"), sratio(threshold = "equidistant"), cratio("cloglog"), acat())
)
model(
  "shares",
  bf(share ~ x, phi ~ z, family = Beta()) +
    bf(zeros ~ x, zi ~ z, family = zero_inflated_beta()) +
    bf(ends ~ x, family = zero_one_inflated_beta()) +
    bf(answer ~ x, family = bernoulli()) +
    set_rescor(FALSE),
  transform(
    trials,
    zeros = some_zero(share),
    ends = replace(some_zero(share), 1:4, 1),
    answer = c("no", "yes")[hit + 1]
  )
)
model("categorical", f ~ x + (1 | p | item), family = categorical(refcat = "mid"))
model(
  "category-specific",
  bf(grade ~ x + cs(z), disc ~ 0 + share),
  transform(trials, grade = ordered(letters[rating])),
  family = acat(),
  prior = prior(normal(0, 1), class = b, dpar = disc)
)
model(
  "additions",
  bf(y | se(rt, sigma = TRUE) + weights(z) ~ x) +
    bf(rt | cens(hit) ~ x, family = weibull()) +
    bf(y2 | trunc(lb = -6) ~ x) +
    bf(count | rate(rt) ~ x, family = poisson()) +
    bf(share ~ x, nu = 4, family = student()) +
    set_rescor(FALSE)
)
# brms's expected value of a truncated count leaves out the lower bound.
model(
  "truncated counts",
  count | trunc(lb = 1) ~ x,
  subset(trials, count > 0),
  family = poisson(),
  without = "epred"
)
