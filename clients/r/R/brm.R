# Refusals of models that brms would sample, though the draws would mislead. Any other goes to brms.
unsound <- c("collinear_columns", "constant_column", "separated_outcomes", "improper_prior", "not_finite")

brm <- function(formula, data, family = gaussian(), prior = NULL, ...) {
  # Each argument is evaluated once, though brms may be called twice.
  call <- match.call(brms::brm, sys.call(), envir = parent.frame())
  given <- c(mget(intersect(c("formula", "data", "family", "prior"), names(match.call()))), list(...))
  fit_model(given, substr(code(call$data), 1, 50))
}

call_brms <- function(arguments, data_name) {
  # Arguments go by name, since brms would deparse a data frame that stood in the call itself.
  names <- lapply(stats::setNames(nm = names(arguments)), as.name)
  fit <- eval(as.call(c(quote(brms::brm), names)), arguments, baseenv())
  attr(fit$data, "data_name") <- data_name
  fit
}

fit_model <- function(arguments, data_name) {
  modelling <- setdiff(names(arguments), c("file", "backend", "threads", "opencl"))
  fit <- call_brms(c(arguments[modelling], empty = TRUE, backend = "rstan"), data_name)
  sample_model(fit, sampler_of(arguments), FALSE)
}

sample_model <- function(fit, sampler, silent) {
  service <- find_service()
  request <- c(checked_request(service, fit), list(sampler = sampler))
  state <- from_json(send(service, "POST", "/v1/fits", request))
  state <- await(service, state, paste0("/v1/fits/", state$id), silent)
  fit$bayesd <- list(id = state$id, request = request)
  summary <- answer(service, "GET", fit_path(fit, "summary"))
  fit <- with_draws(service, fit, summary, sampler$seed)
  check_likelihood(service, fit)
  problems <- summary$diagnostics$problems
  caution(paste(problems$message, problems$advice), "bayesd_not_converged")
  class(fit) <- c("bayesdfit", "brmsfit")
  fit
}

# Warm-up, thinning and `control` were chosen for brms's sampler. They are passed on only from within I().
sampler_of <- function(arguments) {
  iter <- arguments$iter %||% getOption("brms.iter", 2000)
  warmup <- arguments$warmup %||% floor(iter / 2)
  seed <- arguments$seed %||% NA
  insisted <- lapply(Filter(function(value) inherits(value, "AsIs"), arguments[c("warmup", "thin", "control")]), unclass)
  c(
    list(
      chains = arguments$chains %||% 4,
      draws = ceiling(as.numeric((iter - warmup) / (arguments$thin %||% 1))),
      seed = if (is.na(seed)) sample.int(.Machine$integer.max, 1) else as.numeric(seed)
    ),
    insisted[names(insisted) != "control"], insisted$control
  )
}
