#' Fit a brms model on a bayesd service
#'
#' Takes the arguments of [brms::brm()], and returns a `brmsfit` that the service has sampled.
#'
#' Before sampling, the service's parameters and priors are compared with those that brms gives the same call.
#' After it, so are their log likelihoods at a few draws. A model that differs, or that the service lacks,
#' goes to [brms::brm()] with a message that says why. With `options(bayesd.fallback = FALSE)` that is an
#' error.
#'
#' `chains`, `iter`, `warmup` and `thin` set the number of draws, as in brms. But the service chooses its own
#' warm-up, thinning and `control`, and runs again with safer ones if it must. To insist on yours, put them in
#' [I()]: `control = I(list(adapt_delta = 0.99))`. `init`, `cores`, `threads` and `backend` matter only to a
#' model that goes to brms.
#'
#' @section Finding the service:
#' It is the one at `BAYESD_URL`, with the key in `BAYESD_API_KEY`; or else the `bayesd serve` that runs on
#' this machine. Failing both, the command `bayesd`, or the one in `BAYESD_COMMAND`, is run until R ends.
#'
#' @section Conditions:
#' Errors have the class `bayesd_error`, and another made from their `code`, such as
#' `bayesd_separated_outcomes`. A fit that did not converge gives a warning of class `bayesd_not_converged`.
#'
#' @param formula,data,family,prior,... As in [brms::brm()].
#' @return A `brmsfit`. If the service sampled it, it is also a `bayesdfit`, whose `$bayesd$id` is its id
#'   there.
#' @seealso [bayesdfit] for the methods that use the service.
#' @examplesIf nzchar(Sys.getenv("BAYESD_URL"))
#' fit <- bayesd::brm(count ~ zAge + zBase * Trt + (1 | patient), data = epilepsy, family = poisson())
#' summary(fit)
#' @rawNamespace import(brms, except = c(brm, brm_multiple))
#' @export
brm <- function(formula, data, family = gaussian(), prior = NULL, ...) {
  # As in brms, a filed fit is read before any other argument is evaluated.
  option <- function(name) if (name %in% ...names()) ...elt(match(name, ...names()))
  if (!is.null(filed <- read_fit(option("file"), option("file_refit"), "never"))) {
    return(filed)
  }
  named <- intersect(c("formula", "data", "family", "prior"), names(match.call()))
  arguments <- with_full_names(c(mget(named), list(...)))
  if (inherits(arguments[["fit"]], "brmsfit")) {
    return(update_model(arguments[["fit"]], arguments[intersect(names(arguments), c(sampling, filing))]))
  }
  fit_model(quote(brms::brm), arguments, name_of(substitute(data)))
}

sampling <- c(
  "chains", "iter", "warmup", "thin", "control", "seed", "init", "cores", "silent", "refresh", "backend",
  "threads", "opencl", "algorithm", "future"
)
filing <- c("file", "file_refit", "file_compress")

# Refusals of models whose draws from brms would mislead. Any other refusal sends the model to brms.
unsound <- c(
  "collinear_columns", "constant_column", "separated_outcomes", "improper_prior", "improper_posterior",
  "not_finite"
)

# As brms would match them, by position or by the start of a name.
with_full_names <- function(arguments) {
  positions <- as.call(c(quote(brm), stats::setNames(as.list(seq_along(arguments)), names(arguments))))
  lapply(as.list(match.call(brms::brm, positions))[-1], function(position) arguments[[position]])
}

# `fitter` is brms's brm() or update(). Its arguments have been evaluated, since it may be called twice.
fit_model <- function(fitter, arguments, data_name) {
  call_brms <- function(arguments) {
    # They go by name, since brms would deparse a data frame that stood in the call itself.
    fit <- eval(
      as.call(c(fitter, lapply(stats::setNames(nm = names(arguments)), as.name))),
      arguments,
      baseenv()
    )
    attr(fit$data, "data_name") <- data_name
    fit
  }
  if (isTRUE(arguments[["empty"]])) {
    return(call_brms(arguments))
  }
  filed <- function(when) read_fit(arguments[["file"]], arguments[["file_refit"]], when)
  if (!is.null(old <- filed("never"))) {
    return(old)
  }
  fit <- call_brms(c(arguments[!names(arguments) %in% c(sampling, filing)], empty = TRUE, backend = "rstan"))
  old <- filed("on_change")
  if (!is.null(old) && !brms::brmsfit_needs_refit(old, brms::standata(fit), brms::stancode(fit), fit$data)) {
    return(old)
  }
  fit <- tryCatch(
    {
      algorithm <- arguments[["algorithm"]] %||% getOption("brms.algorithm", "sampling")
      if (!startsWith("sampling", algorithm)) {
        unsupported("bayesd does not have the algorithm '", algorithm, "'.")
      }
      sample_model(fit, arguments)
    },
    bayesd_error = function(error) {
      refused <- error$code == "unsupported" || (identical(error$status, 422L) && !error$code %in% unsound)
      if (!refused || !getOption("bayesd.fallback", TRUE)) {
        stop(error)
      }
      inform("bayesd_fallback", "This model goes to brms. ", error$detail)
      call_brms(lapply(arguments[!names(arguments) %in% filing], without_as_is))
    }
  )
  write_fit(fit, arguments[["file"]], arguments[["file_compress"]] %||% TRUE)
}

rds_name <- function(file) if (grepl("\\.rds$", file, ignore.case = TRUE)) file else paste0(file, ".rds")

# The fit in `file`, if there is one and `refit` is the setting `when`.
read_fit <- function(file, refit, when) {
  refit <- match.arg(refit %||% getOption("brms.file_refit", "never"), c("never", "always", "on_change"))
  if (refit != when || is.null(file) || !file.exists(file <- rds_name(file))) {
    return(NULL)
  }
  fit <- readRDS(file)
  if (!inherits(fit, "brmsfit")) {
    fail("not_a_fit", paste0("'", file, "' holds something other than a brmsfit."))
  }
  fit$file <- file
  fit
}

write_fit <- function(fit, file, compress) {
  if (!is.null(file)) {
    fit$file <- rds_name(file)
    saveRDS(fit, fit$file, compress = compress)
  }
  fit
}

name_of <- function(expression) substr(deparse(expression, nlines = 1), 1, 50)

without_as_is <- function(value) {
  if (inherits(value, "AsIs")) `oldClass<-`(value, setdiff(oldClass(value), "AsIs")) else value
}
