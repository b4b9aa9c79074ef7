# Every family and kind of term: brms makes of the returned fit what the service makes of its own.
# The files in models/ are the table. MODELS=name,name runs only those rows, or all rows of those files.

chosen <- strsplit(Sys.getenv("MODELS"), ",")[[1]]

expect_agreement <- function(fit, newdata, checks) {
  body <- list(draws = 4)
  # As a data set, and without the columns that are matrices.
  if (!is.null(newdata)) {
    body$dataset <- store(find_service(), Filter(function(column) NCOL(column) == 1, newdata))
  }
  theirs <- answer(find_service(), "POST", fit_path(fit, "log-likelihood"), body)
  if ("log_lik" %in% checks) {
    ours <- brms_log_lik(fit, theirs$draws, newdata)
    expect_lt(max(abs(ours - theirs$values) / pmax(1, abs(ours))), 1e-6)
  }
  for (response in if ("epred" %in% checks) responses_of(fit)) {
    pair <- expected_values(find_service(), fit, theirs$draws, response, newdata, body$dataset)
    expect_equal(dim(pair$ours), dim(pair$theirs))
    expect_lt(
      max(abs(pair$ours - pair$theirs) / pmax(1, abs(pair$ours))),
      1e-6,
      label = paste("The error for", response)
    )
  }
}

# One row of the table: a name, and then the arguments of brm(). `newdata` is NULL where new rows have no
# meaning, `without` names the checks that brms cannot make, `effect` is the conditional effect to ask for,
# and `also` is a function that tests the fit further.
model <- function(
  name,
  formula,
  data = trials,
  ...,
  newdata = data[c(2, 9, 20, 31), ],
  without = NULL,
  effect = NULL,
  also = NULL
) {
  if (length(chosen) && !any(c(name, table_file) %in% chosen)) {
    return()
  }
  test_that(paste("brms reads the model", name), {
    checks <- setdiff(c("log_lik", "epred", "effects"), without)
    fit <- quick(formula, data, ...)
    expect_s3_class(fit, "bayesdfit")
    # No default prior had to be sent for the service to have brms's.
    expect_length(fit$bayesd$request$model$priors, sum(fit$prior$source == "user"))
    expect_agreement(fit, NULL, checks)
    if (!is.null(newdata)) {
      expect_agreement(fit, newdata, checks)
    }
    expect_output(print(suppressWarnings(summary(fit))), "Draws were sampled")
    if (nrow(fit$ranef)) {
      expect_named(ranef(fit), unique(fit$ranef$group))
    }
    if ("effects" %in% checks) {
      response <- fit$formula$responses[[1]]
      family <- family(fit, resp = response)
      categorical <- length(family$cats) + length(family$thres) > 0
      effects <- suppressMessages(conditional_effects(
        fit,
        effect %||% (if ("x" %in% names(fit$data)) "x"),
        resp = response,
        resolution = 3,
        ndraws = 4,
        categorical = categorical
      ))
      expect_true(all(is.finite(effects[[1]]$estimate__)))
    }
    if (!is.null(also)) also(fit)
  })
}

for (file in list.files(test_path("models"), full.names = TRUE)) {
  table_file <- tools::file_path_sans_ext(basename(file))
  source(file, local = TRUE)
}
