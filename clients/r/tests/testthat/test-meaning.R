# A call means what it means to brms. Any fit that comes back has passed the comparison of likelihoods.

test_that("contrasts come from the factor, or else from the options, also for text and logical columns", {
  withr::local_options(contrasts = c("contr.sum", "contr.helmert"))
  data <- transform(trials, late = z > 0.5, step = ordered(dose))
  contrasts(data$f) <- cbind(first = c(-0.5, 0.5, 0), `b-c` = c(0, -1, 1))
  fit <- quick(y ~ f + arm + late + step + factor(item > 3) + (1 + arm | item), data)
  expect_equal(
    rownames(fixef(fit))[-1],
    c("ffirst", "fbMc", "arm1", "late1", paste0("step", 1:3), "factoritem>31")
  )
})

test_that("the user's functions and variables are R's, whatever the service has under their names", {
  log <- function(values) base::log(values, 10)
  center <- function(values) values - median(values)
  waves <- function(values) cbind(sin = sin(values), cos = cos(values))
  data <- transform(trials, y2 = replace(y2, 1:5, NA))
  expect_warning(
    fit <- quick(
      log(rt) ~ center(z) +
        waves(x) * arm +
        poly(y2 > 0 & !is.na(y2), degree, raw = TRUE) +
        scale(share) +
        I(dose > 1) +
        y2,
      data,
      data2 = list(degree = 1),
      prior = prior(constant(0.25), coef = centerz) + set_prior("constant(2)", coef = "Idose>1TRUE")
    ),
    "NAs"
  )
  expect_equal(nobs(fit), 43)
  expect_equal(fixef(fit)[c("centerz", "Idose>1TRUE"), "Estimate"], c(0.25, 2), ignore_attr = TRUE)
})

test_that("levels keep R's labels and order", {
  data <- transform(
    trials,
    id = item * 1e5,
    subject = c("\u00e9 b", "B", "a", "_", "10", "", "A,1", "z]")[factor(subject)]
  )
  data$arm[data$arm == "a"] <- ""
  fit <- quick(y ~ 0 + arm + (1 | id) + (1 | subject), data)
  expect_equal(rownames(ranef(fit)$id), levels(factor(data$id)))
  expect_equal(rownames(ranef(fit)$subject), levels(factor(data$subject)))
})

test_that("priors may be an edited table, and may take numbers from stanvar()", {
  priors <- default_prior(y ~ x, trials)
  priors$prior[priors$class == "sigma"] <- "constant(3)"
  priors$prior[priors$coef == "x"] <- "normal(middle, 1e-4)"
  fit <- quick(y ~ x, prior = priors, stanvars = stanvar(7, "middle"))
  expect_equal(colMeans(as.matrix(fit))[c("b_x", "sigma")], c(b_x = 7, sigma = 3), tolerance = 1e-3)
})

test_that("sample_prior gives the priors alone, or their draws under brms's names", {
  priors <- prior(normal(5, 0.1))
  expect_equal(
    fixef(quick(y ~ x, prior = priors, sample_prior = "only"))["x", "Estimate"],
    5,
    tolerance = 0.02
  )
  draws <- prior_draws(quick(y ~ x + z + (x | item), prior = priors, sample_prior = "yes"))
  expect_setequal(names(draws), c("Intercept", "b", "sd_item", "cor_item", "sigma"))
  expect_equal(mean(draws$b), 5, tolerance = 0.02)
})

test_that("a spline of more values than mgcv takes as knots has mgcv's knots", {
  data <- withr::with_seed(1, transform(data.frame(x = runif(2050)), y = rnorm(2050, sin(6 * x))))
  expect_s3_class(quick(y ~ s(x, k = 5), data), "bayesdfit")
})

test_that("a spline of evenly spaced values is taken however rounding falls, and another penalty is not", {
  data <- data.frame(y = trials$y[1:36])
  for (seed in 1:3) {
    data$day <- rep(1:18 + withr::with_seed(seed, rnorm(18, sd = 1e-11)), 2)
    expect_s3_class(quick(y ~ s(day), data), "bayesdfit")
  }
  expect_false(is_rotation(0.94 * diag(2), 1e-5))
  expect_false(is_rotation(diag(c(1, 0.94)), log(1.5)))
})

test_that("the sampler gives brms's number of draws, and is tuned by the service unless the user insists", {
  nursed <- quick(
    y ~ x,
    chains = 2,
    iter = 700,
    warmup = 500,
    thin = 4,
    control = list(adapt_delta = 0.999),
    init = 0,
    backend = "cmdstanr",
    cores = 4
  )
  expect_equal(c(nchains(nursed), ndraws(nursed)), c(2, 100))
  expect_named(nursed$bayesd$request$sampler, c("chains", "draws", "seed"))
  insisted <- quick(y ~ x, warmup = I(60), control = I(list(adapt_delta = 0.9)))
  expect_equal(c(insisted$fit@sim$warmup, control_params(insisted)$adapt_delta), c(60, 0.9))
  expect_equal(withr::with_seed(3, sampler_of(list())), withr::with_seed(3, sampler_of(list(seed = NA))))
})

test_that("a file is read, renewed on a change, or renewed always", {
  file <- withr::local_tempfile()
  first <- quick(y ~ x, file = file)
  expect_identical(as.matrix(quick(y ~ z, stop("not read"), file = file)), as.matrix(first))
  expect_identical(as.matrix(quick(y ~ x, file = file, file_refit = "on_change", seed = 2)), as.matrix(first))
  quick(y ~ z, file = file, file_refit = "on_change")
  expect_equal(rownames(fixef(readRDS(paste0(file, ".rds")))), c("Intercept", "z"))
  saveRDS(1, paste0(file, ".rds"))
  expect_error(quick(y ~ x, file = file), class = "bayesd_not_a_fit")
  expect_s3_class(quick(y ~ x, file = file, file_refit = "always"), "bayesdfit")
})
