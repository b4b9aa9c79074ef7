# Questions that brms lacks.

test_that("power comes from a formula with a design or a data frame, or from a pilot", {
  # Effects so large, or priors so narrow, that a few simulations leave no doubt.
  power <- function(...) power_analysis(..., simulations = 2, seed = 1)$results
  between <- list(groups = c(person = 20), between = list(person = list(arm = c("control", "drug"))))
  truth <- c(Intercept = 0, armdrug = 9, sigma = 1)
  found <- power(
    y ~ arm,
    c("armdrug > 0", "armdrug < 0"),
    design = between,
    truth = truth,
    sizes = list(person = 30)
  )
  expect_equal(found[c("size.person", "power")], data.frame(size.person = 30, power = 1:0))
  doubled <- function(values) 2 * values
  found <- power(
    new ~ doubled(x),
    "doubledx > 1",
    trials,
    family = poisson(),
    prior = prior(normal(0, 0.01)),
    truth = c(Intercept = 0, doubledx = 1.2)
  )
  expect_equal(c(found$rows, found$failed), c(48, 0))
  expect_lt(found$bias, -0.01)
  pilot <- quick(y2 ~ y)
  expect_equal(
    suppressWarnings(power(
      pilot,
      list(list(hypothesis = "y", max_width = 5)),
      trials[1:30, "y", drop = FALSE]
    ))[c("rows", "power")],
    data.frame(rows = 30, power = 1)
  )
})

test_that("Bayes factors across priors are those of the closed form", {
  fit <- brm(y ~ 0 + x, trials, prior = prior(normal(0, 1)) + prior(constant(1), class = sigma), seed = 1)
  error <- 1 / sqrt(sum(trials$x^2))
  estimate <- sum(trials$x * trials$y) * error^2
  exact <- dnorm(estimate, 0, sqrt(c(0.2, 3)^2 + error^2), log = TRUE) - dnorm(estimate, 0, error, log = TRUE)
  expect_lt(max(abs(prior_bayes_factors(fit, "x", scales = c(0.2, 3))$log_bf - exact)), 0.1)
  expect_lt(abs(prior_bayes_factors(fit, "x", prior(normal(0, 3)))$log_bf - exact[2]), 0.1)
})
