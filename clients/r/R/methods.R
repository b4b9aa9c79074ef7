#' Methods that use the service
#'
#' A fit holds its draws, so all that reads them works with no service. What needs the sampler goes to the
#' service, which samples the fit again if it no longer has it.
#'
#' * `update()` fits the changed model as [brm()] does.
#' * `hypothesis()` takes the evidence ratios of point hypotheses from the service. They need no
#'   `sample_prior`.
#' * `bridge_sampler()` gives the service's marginal likelihood, which `bayes_factor()` and `post_prob()` use.
#'   It needs proper priors, and no `save_pars`.
#' * `loo()`, `loo_moment_match()`, `reloo()` and `kfold()` are worked out by the service. With options that
#'   it lacks, such as `newdata`, or for a model with `weights()`, brms works them out and the service makes
#'   any refits. Refits then take the place of moment matching.
#'
#' @param object,x,samples A fit from [brm()].
#' @param formula.,newdata,hypothesis,class,group,scope,loo,k_threshold,model_names,... As in brms's methods.
#' @return What brms's method gives.
#' @name bayesdfit
NULL

#' @rdname bayesdfit
#' @importFrom stats gaussian update
#' @export
update.bayesdfit <- function(object, formula., newdata = NULL, ...) {
  changes <- c(
    if (!missing(formula.)) list(formula. = formula.),
    if (!is.null(newdata)) list(newdata = newdata),
    list(...)
  )
  update_model(object, changes, if (!is.null(newdata)) name_of(substitute(newdata)))
}

update_model <- function(fit, changes, data_name = NULL) {
  # As in brms, a new number of iterations has half of them as its warm-up.
  dropped <- c(names(changes), if ("iter" %in% names(changes)) "warmup")
  kept <- fit$bayesd$arguments[setdiff(names(fit$bayesd$arguments), dropped)]
  changes$recompile <- TRUE
  # brms would take these from the draws, whose tuning was the service's.
  fit$fit <- empty_stanfit()
  class(fit) <- "brmsfit"
  fit_model(
    quote(stats::update),
    c(list(object = fit), changes, kept),
    data_name %||% attr(fit$data, "data_name")
  )
}

#' @rdname bayesdfit
#' @export
hypothesis.bayesdfit <- function(
  x,
  hypothesis,
  class = "b",
  group = "",
  scope = c("standard", "ranef", "coef"),
  ...
) {
  tested <- NextMethod()
  points <- grep("=", hypothesis, fixed = TRUE)
  if (match.arg(scope) != "standard" || !length(points) || !has_own_draws(x)) {
    return(tested)
  }
  body <- list(
    hypotheses = I(unname(hypothesis[points])),
    class = class %||% "",
    group = if (nzchar(group)) group
  )
  found <- tryCatch(ask_about(x, "POST", "hypotheses", body)$results, bayesd_error = function(error) {
    inform("bayesd_no_evidence", "The evidence ratios are brms's, and not the service's. ", error$detail)
  })
  for (at in seq_len(NROW(found))) {
    ratio <- if (is.na(found$evid_ratio[at])) found$evid_ratio_limit[at] else found$evid_ratio[at]
    if (!is.na(ratio)) {
      tested$hypothesis[points[at], c("Evid.Ratio", "Post.Prob")] <- c(ratio, ratio / (1 + ratio))
    }
    if (!is.na(bound <- found$evid_ratio_bound[at])) {
      inform("bayesd_bound", "The evidence ratio of '", hypothesis[points[at]], "' is its ", bound, " bound.")
    }
  }
  tested
}

#' @rdname bayesdfit
#' @export
bridge_sampler.bayesdfit <- function(samples, ...) {
  if (inherits(samples$criteria$marglik, "bridge")) {
    return(samples$criteria$marglik)
  }
  found <- ask_about(samples, "GET", "marginal-likelihood")
  if (is.null(found$log_marginal_likelihood)) {
    fail("no_marginal_likelihood", found$reason)
  }
  caution(found$warnings)
  estimate <- list(
    logml = found$log_marginal_likelihood,
    error = found$log_marginal_likelihood_error,
    method = "normal"
  )
  structure(estimate, class = c("bayesd_bridge", "bridge"))
}

#' @export
print.bayesd_bridge <- function(x, ...) {
  cat(sprintf(
    "Bridge sampling estimate of the log marginal likelihood: %.3f (standard error %.3f)\n",
    x$logml,
    x$error
  ))
  invisible(x)
}

#' @importFrom bridgesampling error_measures
#' @export
error_measures.bayesd_bridge <- function(bridge_object, ...) {
  list(
    re2 = bridge_object$error^2,
    cv = bridge_object$error,
    percentage = sprintf("%.2g%%", 100 * bridge_object$error)
  )
}

# marginaleffects knows a model by its first class alone, and would warn that `re_formula` is unknown to ours.
.onLoad <- function(...) {
  register <- function(...) {
    generic <- get0("sanitize_model_specific", asNamespace("marginaleffects"), inherits = FALSE)
    method <- function(model, ...) generic(`class<-`(model, class(model)[-1]), ...)
    for (class in if (!is.null(generic)) c("bayesdfit", "bayesdfit_multiple")) {
      registerS3method("sanitize_model_specific", class, method, asNamespace("marginaleffects"))
    }
  }
  setHook(packageEvent("marginaleffects", "onLoad"), register)
  if (isNamespaceLoaded("marginaleffects")) register()
}
