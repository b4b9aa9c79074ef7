# What people do with a fit: brms's methods that need the sampler, and the packages around brms.

priors <- prior(normal(0, 1)) + prior(normal(0, 2), class = Intercept) + prior(constant(1), class = sigma)
outlying <- transform(trials, x = replace(x, 7, 25), y = replace(y, 7, -3))
fit <- brm(y ~ x + arm, trials, prior = priors, seed = 1)
by_brms_alone <- function(fit) `class<-`(fit, "brmsfit")

# With a known sigma and normal priors, the response is jointly normal.
covariance <- function(design) diag(nrow(design)) + 4 + tcrossprod(scale(design, scale = FALSE))
log_density <- function(y, covariance) {
  -(length(y) * log(2 * pi) + c(determinant(covariance)$modulus) + sum(y * solve(covariance, y))) / 2
}
exact_elpd <- function(y, covariance, folds) {
  vapply(
    seq_along(y),
    function(row) {
      seen <- folds != folds[row]
      weights <- solve(covariance[seen, seen], covariance[seen, row])
      dnorm(
        y[row],
        sum(weights * y[seen]),
        sqrt(covariance[row, row] - sum(weights * covariance[seen, row])),
        log = TRUE
      )
    },
    0
  )
}
design <- cbind(trials$x, trials$arm == "b")

test_that("update() changes the formula, the data or the sampler, and keeps the rest", {
  expect_equal(attr(fit$data, "data_name"), "trials")
  half <- trials[c(TRUE, FALSE), ]
  other <- suppressWarnings(update(fit, . ~ . - arm + z, newdata = half, chains = 1, iter = 200))
  expect_s3_class(other, "bayesdfit")
  expect_equal(c(nobs(other), ndraws(other)), c(24, 100))
  expect_equal(rownames(fixef(other)), c("Intercept", "x", "z"))
  expect_true(all(as.matrix(other)[, "sigma"] == 1))
  expect_equal(ndraws(suppressWarnings(brm(fit = other, chains = 2))), 200)
  expect_equal(ndraws(suppressWarnings(update(brm(y ~ x, trials, chains = 0, iter = 100), chains = 1))), 50)
})

test_that("Bayes factors and evidence ratios are the exact ones", {
  null <- update(fit, . ~ . - x, seed = 1)
  exact <- c(
    log_density(trials$y, covariance(design)),
    log_density(trials$y, covariance(design[, 2, drop = FALSE]))
  )
  expect_lt(abs(bridge_sampler(fit)$logml - exact[1]), 0.05)
  expect_output(print(summary(bridge_sampler(fit))), "Percentage")
  expect_lt(abs(bayes_factor(fit, null, log = TRUE)$bf - (exact[1] - exact[2])), 0.05)
  tested <- hypothesis(fit, c("armb > 0", slope = "x = 0"))$hypothesis
  expect_lt(abs(log(tested$Evid.Ratio[2]) - (exact[2] - exact[1])), 0.1)
  expect_equal(tested[1, ], hypothesis(by_brms_alone(fit), "armb > 0")$hypothesis)
  expect_error(bridge_sampler(quick(y ~ x)), "b_x", class = "bayesd_no_marginal_likelihood")
})

test_that("the service's LOO is brms's, and can be stored and compared with brms's own", {
  served <- loo(fit)
  own <- loo(by_brms_alone(fit))
  expect_named(served, names(own))
  expect_null(served$diagnostics$r_eff) # which only the loo package gives
  expect_equal(served$pointwise, own$pointwise, tolerance = 1e-3)
  expect_equal(served$estimates, own$estimates, tolerance = 1e-4)
  expect_output(print(served), "All Pareto k estimates are good")
  other <- by_brms_alone(fit)
  expect_no_warning(both <- loo(add_criterion(fit, "loo"), second = other))
  expect_named(both$loos, c("add_criterion(fit, \"loo\")", "second"))
  expect_equal(nrow(loo(fit, newdata = trials[1:9, ])$pointwise), 9)
})

test_that("moment matching and refits mend a row that importance sampling cannot do", {
  strained <- update(fit, newdata = outlying, seed = 1)
  exact <- exact_elpd(outlying$y, covariance(cbind(outlying$x, design[, 2])), 1:48)[7]
  expect_warning(rough <- loo(strained), "Pareto k")
  expect_gt(abs(rough$pointwise[7, "elpd_loo"] - exact), 1)
  for (mended in list(
    loo(strained, moment_match = TRUE),
    loo_moment_match(strained, rough),
    reloo(strained, rough),
    loo(strained, reloo = TRUE)
  )) {
    expect_lt(max(mended$diagnostics$pareto_k), 0.7)
    expect_lt(abs(mended$pointwise[7, "elpd_loo"] - exact), abs(rough$pointwise[7, "elpd_loo"] - exact) / 2)
    expect_equal(mended$estimates[1], sum(mended$pointwise[, 1]))
  }
})

test_that("K-fold is exact, with the service's folds or the user's", {
  served <- withr::with_seed(1, kfold(fit, K = 2, folds = "stratified", group = "arm"))
  expect_equal(c(table(attr(served, "folds"), trials$arm)), rep(12, 4))
  own <- suppressMessages(kfold(fit, folds = attr(served, "folds"), seed = 1))
  exact <- exact_elpd(trials$y, covariance(design), attr(served, "folds"))
  expect_lt(max(abs(served$pointwise[, "elpd_kfold"] - exact)), 0.05)
  expect_lt(max(abs(served$pointwise - own$pointwise)), 0.25)
  expect_output(print(served), "2-fold")
})

test_that("a saved fit is read with no service, and a service that lacks it samples it again", {
  saveRDS(fit, file <- withr::local_tempfile())
  withr::with_envvar(c(BAYESD_URL = NA, BAYESD_DATA_DIR = tempfile(), BAYESD_COMMAND = "absent"), {
    saved <- readRDS(file)
    expect_equal(summary(saved)$fixed, summary(fit)$fixed)
    expect_s3_class(loo(saved), "psis_loo")
    expect_message(hypothesis(saved, "x = 0"), class = "bayesd_no_evidence")
    expect_error(bridge_sampler(saved), class = "bayesd_no_service")
  })
  before <- bridge_sampler(fit)
  bayesd_request(fit_path(fit), method = "DELETE")
  expect_message(expect_equal(bridge_sampler(saved), before), class = "bayesd_refit")
})

test_that("tidybayes, marginaleffects, emmeans and bayesplot read a multilevel fit", {
  grid <- data.frame(x = 0, f = factor(levels(trials$f), levels(trials$f)))
  for (family in list(gaussian(), bernoulli())) {
    mixed <- quick(hit ~ x + f + (x | item), family = family, prior = prior(normal(0, 2)), chains = 2)
    means <- colMeans(posterior_epred(mixed, grid, re_formula = NA))
    linear <- apply(posterior_linpred(mixed, newdata = grid, re_formula = NA), 2, median)
    expect_equal(summary(emmeans::emmeans(mixed, "f", at = list(x = 0)))$emmean, linear)
    expect_no_warning(
      predicted <- marginaleffects::predictions(mixed, newdata = grid, type = "link", re_formula = NA)
    )
    expect_equal(predicted$estimate, linear)
    drawn <- tidybayes::add_epred_draws(grid, mixed, re_formula = NA)
    expect_equal(tapply(drawn$.epred, drawn$f, mean), means, ignore_attr = TRUE)
  }
  expect_equal(
    marginaleffects::avg_comparisons(mixed, variables = "f")$contrast,
    c("high - low", "mid - low")
  )
  effects <- tidybayes::spread_draws(mixed, r_item[item, term])
  expect_equal(
    with(effects, tapply(r_item, list(item, term), mean)),
    ranef(mixed)$item[, "Estimate", ],
    ignore_attr = TRUE
  )
  expect_true("divergent__" %in% names(tidybayes::tidy_draws(mixed)))
  expect_s3_class(pp_check(mixed, ndraws = 2), "ggplot")
  expect_s3_class(mcmc_plot(mixed, type = "nuts_energy"), "ggplot")
  expect_equal(names(rhat(mixed)), variables(mixed))
  expect_equal(dim(rstan::extract(mixed$fit, "sd_item__x")[[1]]), 100)
})

test_that("imputed data sets are pooled", {
  imputed <- lapply(c(-5, 5), function(shift) transform(trials, y = y + shift * x))
  both <- suppressWarnings(brm_multiple(y ~ x, imputed, chains = 1, iter = 100, seed = 1))
  expect_s3_class(both, "brmsfit_multiple")
  slopes <- colMeans(as.array(both)[,, "b_x"])
  expect_equal(diff(slopes), 10, tolerance = 0.02, ignore_attr = TRUE)
  expect_output(print(both), "Data: imputed")
  expect_equal(ndraws(suppressWarnings(update(both, . ~ . + z, newdata = imputed[c(1, 2, 1)]))), 150)
  expect_error(brm_multiple(y ~ x, trials), "list of data frames")
})
