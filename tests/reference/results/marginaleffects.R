# What marginaleffects and loo answer on simulated data, given made-up draws. No model is compiled.
# Run in this directory: Rscript marginaleffects.R
suppressMessages({loadNamespace("rstan"); library(brms); library(marginaleffects)})
options(marginaleffects_safe = FALSE)
set.seed(3)
rows <- 40
size <- 30

data <- data.frame(
  x = round(runif(rows, 0.5, 3), 2), t = rep(0:1, 20), f = factor(sample(rep(c("a", "b", "c"), c(20, 12, 8)))),
  g = factor(rep(paste0("g", 1:4), each = 10)), town = sample(c("north", "south"), rows, TRUE),
  w = round(runif(rows, 0.2, 4), 1), b = rbinom(rows, 1, 0.5), r = sample(rep(1:3, c(15, 15, 10))),
  h = round(rlnorm(rows) * rbinom(rows, 1, 0.7), 2)
)
data$y <- round(1.5 * log(data$x) + rnorm(rows, 0, 0.5), 2)
cells <- expand.grid(x = c(1, 2.5), t = 0:1, f = c("a", "c"), g = c("g1", "g3"), stringsAsFactors = FALSE)
cells <- transform(cells, state = c("p", "q", "q", "s"), people = sample(10:500, 16))

# A brmsfit whose draws are noise around `means`, or around a random value where none is given.
with_draws <- function(formula, family, names, means = c()) {
  means <- c(means, sd_g__Intercept = 0.8, sd_g__t = 0.6, cor_g__Intercept__t = 0.3)
  names <- union(c(names, outer(levels(data$g), c("Intercept", "t"), sprintf, fmt = "r_g[%s,%s]")), names(means))
  draws <- sapply(names, function(name) {
    round(rnorm(size, if (name %in% names(means)) means[name] else runif(1, -0.4, 0.4), 0.1), 3)
  })
  fit <- brm(formula, data, family, empty = TRUE)
  fit$fit <- new(getClass("stanfit", where = asNamespace("rstan")), mode = 0L, stan_args = list(list(method = "sampling")), sim = list(
    samples = list(as.list(as.data.frame(draws))), fnames_oi = names, pars_oi = names,
    dims_oi = sapply(names, function(n) numeric(0)), chains = 1, iter = size, warmup = 0, thin = 1, n_save = size, warmup2 = 0
  ))
  fit
}

# One request of ours, and each row of the answer: what sets it apart, and its estimate and interval.
case <- function(request, found) {
  keys <- intersect(c("contrast", "group", unlist(request$by), names(request$at)), names(found))
  if (is.null(request$compare) || !is.null(request$compare$x)) keys <- setdiff(keys, "contrast")
  found <- as.data.frame(found)
  list(request = request, keys = found[keys], values = unname(as.matrix(found[c("estimate", "conf.low", "conf.high")])))
}

answers <- function(fit, ...) list(draws = as.list(as.data.frame(fit)), cases = list(
  case(list(groups = TRUE), avg_predictions(fit)),
  case(list(by = list("town", "f"), weights = "w"), avg_predictions(fit, newdata = data, by = c("town", "f"), wts = "w")),
  case(list(groups = FALSE, by = list("t")), avg_predictions(fit, by = "t", re_formula = NA)),
  case(list(at = list(x = c(1, 2))), avg_predictions(fit, variables = list(x = c(1, 2)))),
  case(list(kind = "linear"), avg_predictions(fit, type = "link")),
  case(list(rows = cells, by = list("state"), weights = "people"), avg_predictions(fit, newdata = cells, by = "state", wts = "people")),
  case(list(compare = list(t = NA)), avg_comparisons(fit, variables = "t")),
  case(list(compare = list(f = NA), by = list("t")), avg_comparisons(fit, variables = "f", by = "t")),
  case(list(compare = list(f = "pairwise")), avg_comparisons(fit, variables = list(f = "pairwise"))),
  case(list(compare = list(f = c("c", "a")), weights = "w"), avg_comparisons(fit, newdata = data, variables = list(f = c("c", "a")), wts = "w")),
  case(list(compare = list(x = NA)), avg_comparisons(fit, variables = "x")),
  case(list(compare = list(x = 0.3), groups = "(1 | g)"), avg_comparisons(fit, variables = list(x = 0.3), re_formula = ~ (1 | g))),
  case(list(compare = list(x = "sd")), avg_comparisons(fit, variables = list(x = "sd"))),
  case(list(compare = list(x = c(1, 2)), comparison = "ratio"), avg_comparisons(fit, variables = list(x = c(1, 2)), comparison = "ratio")),
  case(list(slope = "x"), avg_slopes(fit, variables = "x")),
  case(list(slope = "x", rows = cells, by = list("f"), weights = "people"), avg_slopes(fit, newdata = cells, variables = "x", by = "f", wts = "people")),
  ...
))

slopes <- c("b_logx", "b_t", "b_fb", "b_fc", "b_logx:t")
odds <- function(p) mean(p) / (1 - mean(p))
out <- list()

fit <- with_draws(y ~ log(x) * t + f + (t | g), gaussian(), c("b_Intercept", slopes), c(sigma = 1.5, b_logx = 1.5))
out$gaussian <- answers(fit, case(
  list(by = list("f"), hypotheses = list("b3 - b1 = 0")), avg_predictions(fit, by = "f", hypothesis = "b3 - b1 = 0")
))
ll <- log_lik(fit)
weighed <- suppressWarnings(loo::psis(-ll, r_eff = loo::relative_eff(exp(ll), rep(1, size))))
out$gaussian$loo_expected <- suppressWarnings(loo::E_loo(posterior_epred(fit), weighed, log_ratios = -ll)$value)

fit <- with_draws(b ~ log(x) * t + f + (t | g), bernoulli(), c("b_Intercept", slopes))
out$bernoulli <- answers(fit, case(
  list(compare = list(x = c(1, 2)), comparison = "odds_ratio"),
  avg_comparisons(fit, variables = list(x = c(1, 2)), comparison = function(hi, lo) odds(hi) / odds(lo))
))

fit <- with_draws(r ~ log(x) * t + f + (t | g), cumulative("probit"), slopes, c(`b_Intercept[1]` = -0.5, `b_Intercept[2]` = 0.7))
out$ordinal <- answers(fit)

fit <- with_draws(
  bf(h ~ log(x) * t + f + (t | g), hu ~ x), hurdle_lognormal(), c("b_Intercept", "b_hu_Intercept", slopes, "b_hu_x"), c(sigma = 0.7)
)
out$hurdle <- answers(fit, case(list(slope = "x", dpar = "hu"), avg_slopes(fit, variables = "x", dpar = "hu")))

versions <- sapply(c("marginaleffects", "brms", "loo"), function(name) format(packageVersion(name)), simplify = FALSE)
jsonlite::write_json(list(versions = versions, data = as.list(data), models = out), "marginaleffects.json", auto_unbox = TRUE, digits = I(12), na = "null")
