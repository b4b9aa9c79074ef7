# No other model than the one asked for comes back.

# Lets `change` alter the model on its way to the service, as a fault on either side would.
local_fault <- function(change, env = parent.frame()) {
  sound <- translate
  local_mocked_bindings(translate = function(...) change(sound(...)), .env = env)
}

test_that("other rows, coefficients, priors or likelihoods are each caught", {
  faults <- list(
    "would use 40 rows" = list(filter = "item != 1"),
    "would have 'b_item'" = list(formula = "y ~ x + item + (1 | item)"),
    "would lack brms's class 'b'" = list(formula = "y ~ (1 | item)"),
    "log likelihood is not brms's" = list(derived = list(x = "x * 1.001")),
    "levels of 'item'" = list(derived = list(item = "item > 3"))
  )
  for (message in names(faults)) {
    local({
      local_fault(function(translated) utils::modifyList(translated, list(model = faults[[message]])))
      expect_error(quick(y ~ x + (1 | item)), message, class = "bayesd_unsupported")
    })
  }
  # Among many rows, the one that differs is the only one of its level.
  many <- transform(trials[rep(1:48, 20), ], arm = replace(arm, 2, "c"))
  local({
    local_fault(function(translated) {
      utils::modifyList(translated, list(model = list(derived = list(x = "x + (arm == 'c')"))))
    })
    expect_error(quick(y ~ x + (1 | arm), many), "log likelihood", class = "bayesd_unsupported")
  })
  local_mocked_bindings(prior_specs = function(...) list(list(prior = "normal(0, 1)", lb = 0)))
  expect_error(quick(y ~ x, prior = prior(normal(0, 1))), "prior of 'b_x'", class = "bayesd_unsupported")
  expect_error(
    quick(y ~ x, prior = prior(normal(0, 2), lb = 0)),
    "prior of 'b_x'",
    class = "bayesd_unsupported"
  )
})

test_that("a prior's text from the service is never run", {
  expect_equal(read_prior("normal(-1 / 2, nchar('abc'))")$arguments, c(-0.5, NA))
})

test_that("a model that the service lacks goes to brms with the user's arguments, and the reason is given", {
  withr::local_options(bayesd.fallback = TRUE)
  # brms's mock backend runs all of brm() but the compiler and the sampler.
  by_brms <- function(...) {
    brm(
      ...,
      backend = "mock",
      mock_fit = function() "sampled by brms",
      rename = FALSE,
      control = I(list(adapt_delta = 0.9))
    )
  }
  expect_message(
    fit <- by_brms(rt ~ x, trials, frechet()),
    "goes to brms.*frechet",
    class = "bayesd_fallback"
  )
  expect_identical(class(fit), "brmsfit")
  expect_identical(list(fit$fit, fit$stan_args$control), list("sampled by brms", list(adapt_delta = 0.9)))
  expect_message(
    by_brms(y ~ x, trials, stanvars = stanvar(scode = "target += -sigma;", block = "model")),
    "stanvar"
  )
  expect_message(by_brms(y ~ x, trials, prior = prior("target += -sigma", check = FALSE)), "Stan code")
  expect_message(by_brms(y ~ x, trials, prior = prior(normal(0, sigma))), "goes to brms")
  # None of these shows in a table of priors, or in a likelihood.
  expect_message(by_brms(bf(y ~ x + z, decomp = "QR"), trials, prior = prior(normal(0, 1))), "QR")
  gaps <- transform(trials, y = replace(y, 3, NA), w = 2)
  expect_message(by_brms(y | mi() + weights(w) ~ x, gaps), "weights")
  proper <- prior(normal(0, 1)) + prior(normal(0, 1), class = meanme) + prior(normal(0, 1), class = sdme)
  expect_message(by_brms(y ~ me(x, w), gaps[-3, ], prior = proper, sample_prior = "only"), "measurements")
  kinship <- list(item = `dimnames<-`(0.5 + diag(6), list(1:6, 1:6)))
  expect_message(suppressWarnings(by_brms(y ~ (1 | item), trials, cov_ranef = kinship)), "cov_ranef")
  expect_message(by_brms(y ~ x, trials, algorithm = "meanfield"), "meanfield")
})

test_that("a model with no proper posterior is an error in the service's words, and a bad verdict a warning", {
  withr::local_options(bayesd.fallback = TRUE)
  error <- expect_error(
    quick(y ~ x + twice, transform(trials, twice = 2 * x)),
    "twice",
    class = "bayesd_collinear_columns"
  )
  expect_s3_class(error, "bayesd_error")
  doubled <- transform(trials, twice = 2 * x)
  expect_warning(quick(y ~ x + twice, doubled, prior = prior(normal(0, 1))), class = "bayesd_not_identified")
  expect_warning(
    brm(y ~ x, trials, chains = 1, iter = 40, seed = 1),
    "ffective",
    class = "bayesd_not_converged"
  ) |>
    suppressWarnings()
})
