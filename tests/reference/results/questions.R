# What brms and emmeans answer on simulated data, given made-up draws. No model is compiled.
# Run in this directory: Rscript questions.R
suppressMessages({loadNamespace("rstan"); library(brms); library(emmeans)})
set.seed(2)
chains <- 2
length <- 30
rows <- 36

data <- data.frame(
  x = round(rnorm(rows, 1), 2), z = round(runif(rows), 2),
  f = factor(c(rep(c("a", "b", "c"), 8), rep(c("a", "a", "b"), 4))), h = factor(rep(c("u", "v", "v", "v"), 9)),
  g = factor(rep(paste0("g", 1:4), each = 9)), y = round(rnorm(rows, 1), 2), n = rep(5:8, 9), k = rep(0:5, 6),
  r = sample(rep(1:4, 9)), m = sample(rep(0:3, c(4, 6, 20, 6))), c = factor(sample(rep(c("p", "q", "s"), 12)))
)
contrasts(data$f) <- contr.sum(3)
new <- data.frame(x = c(-1, 2.5), z = 0.3, f = c("c", "a"), h = "v", g = c("g3", "g1"), n = c(3, 10), m = c(3, 1))
data <- transform(data, side = ifelse(g %in% c("g1", "g2"), "left", "right"), g2 = c("g1", "g3", "g4"))
new <- transform(new, side = c("right", "left"), g2 = c("g2", "g4"))

deviations <- function(coefs) as.vector(outer(levels(data$g), coefs, sprintf, fmt = "r_g[%s,%s]"))

# A brmsfit whose draws are noise around `means`, or around a random value where none is given.
with_draws <- function(formula, family, names, means = c(), ...) {
  fit <- brm(formula, data, family, empty = TRUE, ...)
  draws <- sapply(names, function(name) {
    round(rnorm(chains * length, if (name %in% names(means)) means[name] else runif(1, -0.6, 0.6), 0.1), 3)
  })
  simplexes <- grep("^simo", names, value = TRUE)
  for (shares in split(simplexes, sub("\\[.*", "", simplexes))) draws[, shares] <- prop.table(draws[, shares], 1)
  samples <- lapply(split(as.data.frame(draws), rep(1:chains, each = length)), as.list)
  fit$fit <- new(getClass("stanfit", where = asNamespace("rstan")), mode = 0L, stan_args = list(list(method = "sampling")), sim = list(
    samples = unname(samples), fnames_oi = names, pars_oi = names, dims_oi = sapply(names, function(n) numeric(0)),
    chains = chains, iter = length, warmup = 0, thin = 1, n_save = rep(length, chains), warmup2 = rep(0, chains)
  ))
  fit
}

# Summaries as rows of estimate, error, lower and upper, with the category varying fastest.
tidy <- function(summary) {
  if (length(dim(summary)) == 3) summary <- matrix(aperm(summary, c(3, 1, 2)), ncol = 4)
  unname(as.matrix(summary))
}
by_level <- function(summary) sapply(dimnames(summary)[[3]], function(name) tidy(summary[, , name]), simplify = FALSE)
effects <- function(...) {
  lapply(suppressMessages(conditional_effects(..., resolution = 4)), function(effect) {
    columns <- setdiff(attr(effect, "effects"), "cats__")
    keys <- c(lapply(rev(columns), function(name) effect[[name]]), if (!is.null(effect$cats__)) list(effect$cats__))
    tidy(effect[do.call(order, keys), c("estimate__", "se__", "lower__", "upper__")])
  })
}
means <- function(grid, ...) {
  found <- as.data.frame(summary(grid, ...))
  list(labels = as.character(found[[1]]), values = tidy(found[, ncol(found) - 2:0]))
}
tests <- function(...) {
  found <- hypothesis(...)$hypothesis
  found$Star <- found$Star == "*"
  found[c("Estimate", "Est.Error", "CI.Lower", "CI.Upper", "Evid.Ratio", "Post.Prob", "Star")]
}
common <- function(fit) {
  ll <- log_lik(fit)
  list(
    draws = as.list(as.data.frame(fit)), expected = tidy(fitted(fit)), expected_new = tidy(fitted(fit, new)),
    linear_new = tidy(posterior_summary(posterior_linpred(fit, newdata = new))),
    loo = suppressWarnings(loo::loo(ll, r_eff = loo::relative_eff(exp(ll), rep(1:chains, each = length))))$estimates,
    waic = suppressWarnings(loo::waic(ll))$estimates
  )
}
slopes <- c("b_x", "b_f1", "b_f2", "b_hv", "b_x:f1", "b_x:f2")
thresholds <- setNames(c(-1, 0, 1.2), sprintf("b_Intercept[%d]", 1:3))
sds <- c(sd_g__Intercept = 0.8, sd_g__x = 0.6)
out <- list()

fit <- with_draws(
  bf(y ~ x * f + f * h + x:z + (1 + x | g), sigma ~ h), gaussian(),
  c("b_Intercept", "b_sigma_Intercept", slopes, "b_f1:hv", "b_f2:hv", "b_x:z", "b_sigma_hv", names(sds),
    "cor_g__Intercept__x", deviations(c("Intercept", "x"))),
  c(sds, b_x = 0.05)
)
out$gaussian <- c(common(fit), list(
  population = tidy(fitted(fit, new, re_formula = NA)),
  intercepts_only = tidy(fitted(fit, new, re_formula = ~ (1 | g))),
  sigma = tidy(fitted(fit, new, dpar = "sigma")),
  log_sigma = tidy(fitted(fit, new, dpar = "sigma", scale = "linear")),
  residuals = tidy(residuals(fit, method = "posterior_epred")),
  r2 = tidy(bayes_R2(fit)), r2_population = tidy(bayes_R2(fit, re_formula = NA)),
  ranef = by_level(ranef(fit)$g), coef = by_level(coef(fit)$g),
  hypotheses = tests(fit, c("x > 0", "2 * x < 0.3 + x:f1 / 10", "Intercept - (f1 + f2) = 0", "exp(sigma_hv) = 1")),
  robust = tests(fit, "x < 0.1", robust = TRUE, alpha = 0.2),
  sd = tests(fit, "Intercept > x", class = "sd", group = "g"),
  scope_ranef = tests(fit, "Intercept + x > 0", scope = "ranef", group = "g"),
  scope_coef = tests(fit, "x + hv = 0", scope = "coef", group = "g"),
  effects = effects(fit),
  effect_of_sigma = effects(fit, "h", dpar = "sigma"),
  effect_in_group = effects(fit, "x", conditions = data.frame(g = "g2", z = 0.9), re_formula = NULL),
  means = means(emmeans(fit, ~f)),
  means_proportional = means(emmeans(fit, ~f, weights = "proportional")),
  means_cells = means(emmeans(fit, ~f, weights = "cells")),
  means_at = means(emmeans(fit, ~ f * x, at = list(x = c(0, 2)))),
  means_of_sigma = means(emmeans(fit, ~h, dpar = "sigma")),
  pairwise = means(contrast(emmeans(fit, ~ f * h), "pairwise")),
  revpairwise = means(contrast(emmeans(fit, ~ f * h), "revpairwise")),
  consecutive = means(contrast(emmeans(fit, ~f), "consec")),
  reference = means(contrast(emmeans(fit, ~f), "trt.vs.ctrl")),
  effect = means(contrast(emmeans(fit, ~f), "eff")),
  simple = means(contrast(emmeans(fit, ~ f | h), "pairwise")),
  custom = means(contrast(emmeans(fit, ~f), list(rest = c(1, -0.5, -0.5)))),
  interaction = means(contrast(emmeans(fit, ~ f * h), interaction = "pairwise")),
  slopes = means(emtrends(fit, ~f, var = "x")),
  slope_contrasts = means(contrast(emtrends(fit, ~f, var = "x"), "pairwise"))
))

fit <- with_draws(
  k | trials(n) ~ x * f + h + (1 | g), binomial(), c("b_Intercept", slopes, names(sds)[1], deviations("Intercept")), sds
)
out$binomial <- c(common(fit), list(
  r2 = tidy(bayes_R2(fit)), effects = effects(fit),
  means_response = means(emmeans(fit, ~f, type = "response")),
  means_expected = means(emmeans(fit, ~f, epred = TRUE, at = list(n = 1))),
  odds_ratios = means(contrast(emmeans(fit, ~f, type = "response"), "pairwise")),
  differences = means(contrast(regrid(emmeans(fit, ~f)), "pairwise"))
))

ordinal <- c(names(thresholds), "b_x", names(sds)[1], deviations("Intercept"))
fit <- with_draws(r ~ x + h + (1 | g), cumulative("probit"), c(ordinal, "b_hv"), c(thresholds, sds))
out$cumulative <- c(common(fit), list(
  r2 = tidy(suppressWarnings(bayes_R2(fit))), coef = by_level(coef(fit)$g),
  effects = effects(fit, "x", categorical = TRUE), means = means(emmeans(fit, ~h))
))

fit <- with_draws(r ~ x + cs(z) + (1 | g), acat(), c(ordinal, sprintf("bcs_z[%d]", 1:3)), c(thresholds, sds))
out$acat <- c(common(fit), list(coef = by_level(coef(fit)$g)))

fit <- with_draws(c ~ x, categorical(), c("b_muq_Intercept", "b_mus_Intercept", "b_muq_x", "b_mus_x"))
out$categorical <- c(common(fit), list(effects = effects(fit, "x", categorical = TRUE)))

shares <- setNames(c(1, 2, 3), sprintf("simo_mom1[%d]", 1:3))
fit <- with_draws(y ~ x + mo(m), gaussian(), c("b_Intercept", "b_x", "bsp_mom", "sigma", names(shares)), c(shares, sigma = 1))
out$monotonic <- c(common(fit), list(effects = effects(fit)))

fit <- with_draws(
  bf(y ~ a * exp(b * x), a ~ h, b ~ 1, nl = TRUE), gaussian(), c("b_a_Intercept", "b_a_hv", "b_b_Intercept", "sigma"),
  c(sigma = 1)
)
out$nonlinear <- c(common(fit), list(effects = effects(fit, c("x", "h")), a = tidy(fitted(fit, new, nlpar = "a"))))

# The signs of a smooth's columns are an accident of LAPACK, so its coefficients come with their columns.
with_smooths <- function(formula, blocks) {
  stan <- standata(formula, data)
  columns <- do.call(cbind, c(list(stan$Xs), stan[grep("^Zs_", names(stan))]))
  sizes <- sapply(stan[grep("^Zs_", names(stan))], ncol)
  colnames(columns) <- c(paste0("bs_", colnames(stan$Xs)), sprintf("s_%s[%d]", rep(blocks, sizes), sequence(sizes)))
  scales <- setNames(rep(1, length(blocks) + 1), c("sigma", paste0("sds_", blocks)))
  fit <- with_draws(formula, gaussian(), c("b_Intercept", "b_hv", colnames(columns), names(scales)), scales)
  smooths <- lapply(conditional_smooths(fit, resolution = 4), function(smooth) {
    keys <- lapply(rev(attr(smooth, "effects")), function(name) smooth[[name]])
    tidy(smooth[do.call(order, keys), c("estimate__", "se__", "lower__", "upper__")])
  })
  c(common(fit), list(columns = as.list(as.data.frame(columns)), effects = effects(fit, c("x", "z")), smooths = unname(smooths)))
}
out$curves <- with_smooths(y ~ h + s(x, by = h, k = 5) + s(z, bs = "cc", k = 5), c("sxhu_1", "sxhv_1", "sz_1"))
out$surface <- with_smooths(y ~ h + t2(x, z, k = 4) + s(n, bs = "cr", k = 4), c(paste0("t2xz_", 1:3), "sn_1"))

bs <- splines::bs
ns <- splines::ns
fit <- with_draws(
  y ~ bs(x, df = 4) + ns(z, 2), gaussian(), c("b_Intercept", paste0("b_bsxdfEQ4", 1:4), paste0("b_nsz2", 1:2), "sigma"), c(sigma = 1)
)
out$splines <- suppressWarnings(c(common(fit), list(effects = effects(fit))))

shares <- setNames(c(1, 2, 3, 3, 1, 1), c(names(shares), sprintf("simo_mom:hv1[%d]", 1:3)))
fit <- with_draws(
  y ~ mo(m) * h, gaussian(), c("b_Intercept", "b_hv", "bsp_mom", "bsp_mom:hv", "sigma", names(shares)), c(shares, sigma = 1)
)
out$monotonic_by <- c(common(fit), list(effects = effects(fit)))

scales <- c(sigma = 1, `sd_g__Intercept:sideleft` = 0.8, `sd_g__Intercept:sideright` = 0.5)
fit <- with_draws(y ~ x + (1 | gr(g, by = side)), gaussian(), c("b_Intercept", "b_x", names(scales), deviations("Intercept")), scales)
out$strata <- c(common(fit), list(coef = by_level(coef(fit)$g)))

scales <- c(sigma = 1, sds[1], df_g = 5)
fit <- with_draws(
  y ~ x + (1 | gr(g, dist = "student")), gaussian(), c("b_Intercept", "b_x", names(scales), deviations("Intercept")), scales
)
out$student_groups <- c(common(fit), list(coef = by_level(coef(fit)$g)))

scales <- c(sigma = 1, sd_mmgg2__Intercept = 0.8, sd_mmgg2__x = 0.6, cor_mmgg2__Intercept__x = 0)
fit <- with_draws(
  y ~ x + (x | mm(g, g2, weights = cbind(n, z))), gaussian(),
  c("b_Intercept", "b_x", names(scales), sub("r_g", "r_mmgg2", deviations(c("Intercept", "x")))), scales
)
out$membership <- common(fit)

scales <- c(sigma_y = 1, sigma_z = 0.7, nu = 6, rescor__y__z = 0.4, sd_g__y_Intercept = 1, sd_g__z_Intercept = 1)
fit <- with_draws(
  bf(mvbind(y, z) ~ x + (1 | p | g)) + set_rescor(TRUE), student(),
  c("b_y_Intercept", "b_z_Intercept", "b_y_x", "b_z_x", names(scales), "cor_g__y_Intercept__z_Intercept", "nu_y", "nu_z",
    sub("r_g", "r_g__y", deviations("Intercept")), sub("r_g", "r_g__z", deviations("Intercept"))),
  c(scales, nu_y = 6, nu_z = 6)
)
out$correlated <- c(common(fit), list(r2 = tidy(bayes_R2(fit)), coef = by_level(coef(fit)$g)))

fit <- with_draws(
  bf(y ~ x) + bf(k ~ h, family = poisson()) + set_rescor(FALSE), gaussian(),
  c("b_y_Intercept", "b_k_Intercept", "b_y_x", "b_k_hv", "sigma_y"), c(sigma_y = 1)
)
out$families <- c(common(fit), list(r2 = tidy(bayes_R2(fit)), effects = effects(fit)))

jsonlite::write_json(
  list(data = as.list(data), new = new, chains = chains, models = out), "questions.json",
  digits = I(9), auto_unbox = TRUE, na = "null"
)
