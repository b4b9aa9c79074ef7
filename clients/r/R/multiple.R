#' Fit one model to several imputed data sets
#'
#' As [brms::brm_multiple()], with each data set fitted as by [brm()].
#'
#' @param formula,data,data2,combine,seed,file,file_compress,file_refit,... As in [brms::brm_multiple()].
#' @param object,formula.,newdata As in [brms::update.brmsfit_multiple()].
#' @return A `brmsfit_multiple` with the chains of all the fits or, with `combine = FALSE`, a list of them.
#' @examplesIf nzchar(Sys.getenv("BAYESD_URL"))
#' imputed <- lapply(1:2, function(i) transform(cars, speed = replace(speed, 1, sample(speed, 1))))
#' fixef(bayesd::brm_multiple(dist ~ speed, imputed))
#' @export
brm_multiple <- function(
  formula,
  data,
  ...,
  data2 = NULL,
  combine = TRUE,
  seed = NA,
  file = NULL,
  file_compress = TRUE,
  file_refit = getOption("brms.file_refit", "never")
) {
  if (!is.null(filed <- read_fit(file, match.arg(file_refit, c("never", "always")), "never"))) {
    return(filed)
  }
  first <- function(data, data2, seed) brm(formula, data, ..., data2 = data2, seed = seed)
  fits <- fit_each(first, data, data2, seed)
  if (combine) write_fit(pooled(fits, name_of(substitute(data))), file, file_compress) else fits
}

#' @rdname brm_multiple
#' @export
update.bayesdfit_multiple <- function(object, formula., newdata, data2 = NULL, seed = NA, ...) {
  changes <- c(if (!missing(formula.)) list(formula. = formula.), list(...))
  first <- function(data, data2, seed) {
    update_model(
      object,
      c(changes, list(newdata = data, seed = seed), if (!is.null(data2)) list(data2 = data2))
    )
  }
  pooled(fit_each(first, newdata, data2, seed), name_of(substitute(newdata)))
}

# As in brms, every fit has the default priors of the first data set.
fit_each <- function(first, data, data2, seed) {
  if (inherits(data, "mids")) {
    data <- unclass(mice::complete(data, "all"))
  }
  if (
    is.data.frame(data) ||
      !length(data) ||
      !all(vapply(data, is.data.frame, NA)) ||
      !length(data2) %in% c(0, length(data))
  ) {
    fail(
      "invalid_field",
      "The data must be a list of data frames, and any `data2` a list with an entry for each."
    )
  }
  fit <- first(data[[1]], data2[[1]], seed)
  others <- lapply(seq_along(data)[-1], function(at) {
    stats::update(fit, newdata = data[[at]], data2 = data2[[at]], seed = seed + at - 1)
  })
  c(list(fit), others)
}

pooled <- function(fits, data_name) {
  served <- vapply(fits, inherits, NA, "bayesdfit")
  # rstan joins only chains of the same warm-up and thinning, which the service chooses fit by fit.
  for (at in which(served)) {
    fits[[at]]$fit@sim[c("iter", "warmup", "thin")] <- fits[[1]]$fit@sim[c("iter", "warmup", "thin")]
  }
  fit <- brms::combine_models(mlist = fits, check_data = FALSE)
  attr(fit$data, "data_name") <- data_name
  structure(
    fit,
    nimp = length(fits),
    class = c(if (served[1]) "bayesdfit_multiple", "brmsfit_multiple", "brmsfit")
  )
}
