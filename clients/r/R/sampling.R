# From a brmsfit without draws to one that the service has sampled.

known_to_brms_users <- c("centered_intercept", "integer_codes", "modelled_outcome", "stored_contrasts")

sample_model <- function(fit, arguments) {
  sampler <- sampler_of(arguments)
  fit$bayesd <- list(arguments = arguments[intersect(names(arguments), setdiff(sampling, "seed"))])
  # There is no compiled program for brms's own update() to use, and it compiles one only if the text differs.
  fit$model[] <- paste0(fit$model, "// bayesd sampled this model with a program of its own.\n")
  class(fit) <- c("bayesdfit", "brmsfit")
  if (sampler$chains == 0) {
    fit$fit <- empty_stanfit()
    return(fit)
  }
  service <- find_service()
  checked <- checked_request(service, fit)
  fit$bayesd$request <- c(checked$request, list(sampler = sampler))
  fit$bayesd$computed_from <- checked$inputs$computed_from
  silent <- isTRUE(arguments[["silent"]] >= 2) || isTRUE(arguments[["refresh"]] == 0)
  caution(checked$notes$message[checked$notes$code == "not_identified"], "bayesd_not_identified")
  fit$bayesd$id <- submit(service, fit$bayesd$request, silent)
  summary <- answer(service, "GET", fit_path(fit, "summary"))
  fit <- with_draws(service, fit, summary, checked$priors)
  fit$bayesd$fingerprint <- fingerprint(fit)
  check_likelihood(service, fit)
  notes <- summary$notes$message[!summary$notes$code %in% c(known_to_brms_users, "not_identified")]
  for (note in if (!isTRUE(arguments[["silent"]] >= 2)) notes) {
    inform("bayesd_note", note)
  }
  problems <- summary$diagnostics$problems
  caution(paste(problems$message, problems$advice), "bayesd_not_converged")
  fit
}

# The id of the fit, once it has succeeded.
submit <- function(service, request, silent = FALSE) {
  state <- from_json(send(service, "POST", "/v1/fits", request))
  await(service, state, paste0("/v1/fits/", state$id), silent)$id
}

# Warm-up, thinning and `control` were chosen for brms's sampler. They are passed on only from within I().
sampler_of <- function(arguments) {
  iter <- arguments[["iter"]] %||% getOption("brms.iter", 2000)
  warmup <- arguments[["warmup"]] %||% floor(iter / 2)
  seed <- arguments[["seed"]] %||% NA
  insisted <- lapply(
    Filter(function(value) inherits(value, "AsIs"), arguments[c("warmup", "thin", "control")]),
    unclass
  )
  c(
    list(
      chains = arguments[["chains"]] %||% 4,
      draws = ceiling(as.numeric((iter - warmup) / (arguments[["thin"]] %||% 1))),
      seed = if (is.na(seed)) sample.int(.Machine$integer.max, 1) else as.numeric(seed)
    ),
    insisted[names(insisted) != "control"],
    insisted$control
  )
}

fit_path <- function(fit, question = NULL) paste(c("/v1/fits", fit$bayesd$id, question), collapse = "/")

# It changes when draws are dropped or combined with others, after which the service's are not the fit's.
fingerprint <- function(fit) {
  lapply(fit$fit@sim$samples, function(chain) c(length(chain$lp__), utils::tail(chain$lp__, 1)))
}

has_own_draws <- function(fit) {
  inherits(fit, "bayesdfit") && identical(fingerprint(fit), fit$bayesd$fingerprint)
}

# The fit, with an id that this service knows. One that was deleted, or made elsewhere, is sampled again.
on_service <- function(service, fit) {
  if (!inherits(fit, "bayesdfit") || is.null(fit$bayesd$id)) {
    fail("not_a_fit", "This needs a fit that bayesd::brm() has sampled.")
  }
  tryCatch(send(service, "GET", fit_path(fit)), bayesd_not_found = function(error) {
    inform("bayesd_refit", "The service does not have this fit, so it is sampled again with the same seed.")
    fit$bayesd$request <<- c(checked_request(service, fit)$request, fit$bayesd$request["sampler"])
    fit$bayesd$id <<- submit(service, fit$bayesd$request)
  })
  fit
}

ask_about <- function(fit, method, question, body = NULL, query = NULL) {
  service <- find_service()
  answer(service, method, fit_path(on_service(service, fit), question), body, query)
}
