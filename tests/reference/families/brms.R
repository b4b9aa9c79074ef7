# brms's default priors on simulated data, and its ordinal probabilities. Run here: Rscript brms.R
suppressMessages(library(brms))
set.seed(20)
n <- 24
data <- data.frame(
  x = round(rnorm(n), 2), z = round(runif(n, 1, 3), 2), g = rep(letters[1:4], 6), h = rep(c("p", "q", "r"), 8),
  real = round(rnorm(n, 160, 30), 2), time = round(exp(rnorm(n, 5, 4)) + 0.3, 3),
  count = rnbinom(n, mu = 400, size = 0.2), trials = 9000, share = round(runif(n, 0.02, 0.98), 2),
  binary = rep(c(0, 1, 1, 0, 1, 0, 0, 1), 3), rating = sample(rep(1:4, 6)), label = sample(rep(c("a_1", "b.2", "c 3"), 8))
)
data$zeros <- data$time * rep(c(0, 1, 1), 8)
data$signed <- data$real - 150
data$angle <- 6 * data$share - 3
data$rest <- 1 - data$share
data$misses <- data$trials - data$count
data$skipped <- data$rating - 1
# Medians that end in 5, where rounding rules differ.
ties <- c(0.15, 0.25, 0.35, 0.45, 0.65, 2.45, -8.35, 155.15, 155.25, 1003.55)
for (i in seq_along(ties)) data[[paste0("tie", i)]] <- ties[i] + rep(c(-4, 0, 4), 8)

model <- function(formula, family, formulas = list(), ...) list(formula = formula, family = family, formulas = formulas, ...)
models <- list(
  model("real ~ x * h + (x | g) + (1 | h)", "gaussian"),
  model("log(time) ~ 0 + Intercept + x + (x || g)", "gaussian"),
  model("real ~ x + offset(z)", "gaussian"),
  model("time ~ x + (1 | g)", "gaussian", link = "log"),
  model("signed ~ x + (1 | g)", "gaussian", link = "log"),
  model("share ~ x + (1 | g)", "gaussian", link = "inverse"),
  model("real ~ x + (1 | g)", "gaussian", link = "softplus"),
  model("real | weights(z) + cens(binary) + trunc(lb = 0) ~ x", "gaussian"),
  model("real | se(z, sigma = TRUE) ~ 1 + (1 | g)", "student"),
  model("count ~ x + (1 | g)", "poisson", link = "sqrt"),
  model("count ~ x + offset(log(z))", "poisson"),
  model("count | rate(z) ~ x", "negbinomial"),
  model("real ~ x + (1 | p | g)", "student", list("sigma ~ x + (1 | p | g)")),
  model("rating ~ x + cs(z)", "sratio"),
  model("rating ~ x", "cumulative", threshold = "equidistant"),
  model("rating ~ x", "acat", threshold = "equidistant"),
  model("rating | thres(5) ~ x", "cratio", link = "cloglog"),
  model("rating | thres(3, gr = g) ~ x", "cumulative"),
  model("rating | thres(3, gr = g) ~ x", "sratio", threshold = "equidistant"),
  model("angle ~ x", "von_mises", link = "identity"),
  model("time | bhaz(gr = g) ~ x", "cox"),
  model("real ~ x + (1 | g)", "mixture(gaussian, student)", list("sigma2 ~ x")),
  model("real ~ x + (1 | g)", "mixture(gaussian, lognormal)"),
  model("real ~ x + (1 | g)", 'mixture(Gamma("log"), gaussian)', list("shape1 ~ (1 | g)", "sigma2 ~ (1 | g)")),
  model("count ~ x + (1 | g)", "mixture(poisson, negbinomial)", list("theta2 ~ x + (1 | g)"))
)
for (i in seq_along(ties)) models <- c(models, list(model(paste0("tie", i, " ~ 1"), "gaussian")))
responses <- list(
  real = c("gaussian", "student", "skew_normal", "exgaussian", "asym_laplace"),
  angle = "von_mises",
  "time | dec(binary)" = "wiener",
  "cbind(count, misses) | trials(trials)" = "multinomial",
  "cbind(share, rest)" = "dirichlet",
  skipped = "hurdle_cumulative",
  time = c("gaussian", "lognormal", "shifted_lognormal", "gamma", "weibull", "exponential", "cox"),
  zeros = c("hurdle_lognormal", "hurdle_gamma"),
  share = c("inverse.gaussian", "beta", "zero_inflated_beta", "zero_one_inflated_beta"),
  binary = "bernoulli",
  "count | trials(trials)" = c("binomial", "beta_binomial", "zero_inflated_binomial"),
  count = c("poisson", "negbinomial", "geometric", "zero_inflated_poisson", "zero_inflated_negbinomial", "hurdle_poisson", "hurdle_negbinomial"),
  label = "categorical",
  rating = c("cumulative", "sratio", "cratio", "acat")
)
for (response in names(responses)) for (family in responses[[response]]) {
  formula <- paste(response, "~ x + (1 | g)")
  models <- c(models, list(model(formula, family)))
  others <- setdiff(brmsfamily(family)$dpars, "mu")
  if (length(others)) {
    formulas <- as.list(paste(others, "~ 1 + (1 | h)"))
    identity <- as.list(setNames(rep("identity", length(others)), others))
    models <- c(models, list(model(formula, family, formulas), model(formula, family, formulas, links = identity)))
  }
}

defaults <- lapply(models, function(m) {
  links <- if (is.null(m$links)) list() else setNames(m$links, paste0("link_", names(m$links)))
  options <- m[intersect(names(m), c("link", "threshold"))]
  family <- if (startsWith(m$family, "mixture")) eval(str2lang(m$family)) else do.call(brmsfamily, c(list(m$family), options, links))
  formula <- bf(as.formula(m$formula), flist = lapply(m$formulas, as.formula))
  table <- as.data.frame(suppressWarnings(default_prior(formula, data, family)))
  list(model = m, priors = with(table, paste(class, dpar, group, coef, prior, lb, sep = "|")))
})

ordinal <- list()
for (family in c("cumulative", "sratio", "cratio", "acat")) {
  for (link in c("logit", "probit", "probit_approx", "cloglog", "cauchit")) {
    density <- get(paste0("d", family), asNamespace("brms"))
    p <- density(1:4, eta = 0.4, thres = matrix(c(-0.9, 0.2, 1.3), 1), disc = 1.3, link = link)
    ordinal[[family]][[link]] <- as.vector(p)
  }
}
json <- function(x) jsonlite::toJSON(x, auto_unbox = TRUE, digits = NA, dataframe = "columns")
writeLines(c(
  paste0('{"data": ', json(data), ","), paste0('"ordinal": ', json(ordinal), ","),
  '"defaults": [', paste(sapply(defaults, json), collapse = ",\n"), "]}"
), "brms.json")
