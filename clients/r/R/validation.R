# Cross-validation by the service, as the objects of the loo package.

loo_columns <- c("elpd_loo", "p_loo", "looic")

#' @rdname bayesdfit
#' @export
loo.bayesdfit <- function(x, ..., model_names = NULL) {
  given <- models_and_options(list(x, ...), substitute(list(x, ...)), model_names)
  options <- given$options
  refits <- isTRUE(options$moment_match) || isTRUE(options$reloo)
  plain <- all(names(options) %in% c("compare", "moment_match", "reloo", "k_threshold", "cores", "pointwise"))
  validate(given, "loo", function(fit, name) {
    if (!inherits(fit, "bayesdfit") || (!refits && !is.null(fit$criteria$loo))) {
      return(by_brms("loo", fit, options))
    }
    found <- if (plain && validates_as_brms(fit)) {
      if (refits) {
        served_loo(fit, options)
      } else {
        tryCatch(served_loo(fit, options, start = FALSE), bayesd_error = function(error) NULL)
      }
    }
    if (is.null(found) && isTRUE(options$moment_match)) {
      inform(
        "bayesd_refit",
        "Moment matching is not available for this LOO, so rows with a high Pareto k are refitted."
      )
      options[c("moment_match", "reloo")] <- list(FALSE, TRUE)
    }
    found %||% by_brms("loo", fit, c(options, model_names = name))
  })
}

#' @rdname bayesdfit
#' @export
kfold.bayesdfit <- function(x, ..., model_names = NULL) {
  given <- models_and_options(list(x, ...), substitute(list(x, ...)), model_names)
  seed <- sample.int(.Machine$integer.max, 1)
  validate(given, "kfold", function(fit, name) {
    folding <- folding_of(fit, given$options)
    if (
      is.null(folding) || !validates_as_brms(fit) || (!length(given$options) && !is.null(fit$criteria$kfold))
    ) {
      return(by_brms("kfold", fit, given$options))
    }
    fit <- on_service(find_service(), fit)
    found <- ask_about(fit, "POST", "kfold", c(folding, seed = seed))
    caution(found$warnings)
    elpd <- as.numeric(found$pointwise$elpd)
    # LOO's two parts add up to the row's density under the whole fit.
    rows <- ask_about(fit, "GET", "loo", query = list(pointwise = TRUE))$pointwise
    pointwise <- cbind(elpd_kfold = elpd, p_kfold = rows$elpd + rows$p_loo - elpd, kfoldic = -2 * elpd)
    structure(
      list(estimates = totals(pointwise), pointwise = pointwise),
      K = found$refits,
      Ksub = seq_len(found$refits),
      group = given$options$group,
      folds = found$pointwise$refit,
      joint = "obs",
      yhash = response_hash(fit),
      class = c("kfold", "loo")
    )
  })
}

#' @rdname bayesdfit
#' @export
reloo.bayesdfit <- function(x, loo = NULL, k_threshold = 0.7, ...) {
  loo <- loo %||% x$criteria$loo
  if (...length() || !validates_as_brms(x) || !identical(attr(loo, "yhash"), response_hash(x))) {
    return(NextMethod())
  }
  with_refits(loo, x, k_threshold)
}

#' @rdname bayesdfit
#' @export
loo_moment_match.bayesdfit <- function(x, loo = NULL, k_threshold = 0.7, ...) {
  options <- list(...)[intersect(c("newdata", "resp"), ...names())]
  name <- attr(loo %||% x$criteria$loo, "model_name") %||% code(substitute(x))
  do.call(
    loo.bayesdfit,
    c(quote(x), Filter(length, options), moment_match = TRUE, k_threshold = k_threshold, model_names = name)
  )
}

# brms's methods take further models among their options, and name each by its expression.
models_and_options <- function(values, expressions, model_names) {
  is_model <- vapply(values, inherits, NA, "brmsfit")
  labels <- names(values) %||% character(length(values))
  names <- model_names %||%
    vapply(
      which(is_model),
      function(at) {
        expression <- expressions[[at + 1]]
        if (nzchar(labels[at])) {
          labels[at]
        } else if (is.language(expression)) {
          code(expression)
        } else {
          paste0("model", at)
        }
      },
      ""
    )
  list(models = stats::setNames(values[is_model], names), options = values[!is_model])
}

# With each model's result stored in it, brms names and compares them.
validate <- function(given, criterion, result_of) {
  models <- Map(
    function(fit, name) `[[<-`(fit, "criteria", stats::setNames(list(result_of(fit, name)), criterion)),
    given$models,
    names(given$models)
  )
  by_brms(
    criterion,
    unname(models),
    list(model_names = names(models), compare = given$options$compare %||% TRUE, use_stored = TRUE)
  )
}

by_brms <- function(criterion, models, options) {
  if (inherits(models, "brmsfit")) {
    models <- list(models)
  }
  names(models) <- paste0("model", seq_along(models))
  options$compare <- if (length(models) > 1) options$compare
  do.call(
    utils::getS3method(criterion, "brmsfit"),
    c(lapply(names(models), as.name), options),
    envir = list2env(models)
  )
}

# The service takes whole-number weights for counts, and leaves out single observations where brms leaves out
# rows.
validates_as_brms <- function(fit) {
  has_own_draws(fit) && !any(c("weights", "resp_weights") %in% left_names(fit))
}

served_loo <- function(fit, options, start = TRUE) {
  service <- find_service(start)
  if (start) {
    fit <- on_service(service, fit)
  } else {
    session$answered <- NULL
  } # brms can do it at once, so no outage is sat out
  of_rows <- function(...) answer(service, "GET", fit_path(fit, "loo"), query = list(pointwise = TRUE, ...))
  found <- of_rows()
  influence <- found$pointwise$pareto_k
  if (isTRUE(options$moment_match)) {
    found <- of_rows(moment_match = TRUE)
  }
  rows <- lapply(found$pointwise, as.numeric)
  # Where no tail could be fitted, the loo package has an infinite k.
  k <- ifelse(is.na(rows$pareto_k), ifelse(rows$row %in% found$pareto_k$rows, Inf, 0), rows$pareto_k)
  pointwise <- cbind(
    elpd_loo = rows$elpd,
    mcse_elpd_loo = rows$mcse,
    p_loo = rows$p_loo,
    looic = -2 * rows$elpd,
    influence_pareto_k = ifelse(is.na(influence), k, influence)
  )
  estimates <- totals(pointwise[, loo_columns, drop = FALSE])
  result <- structure(
    c(
      list(
        estimates = estimates,
        pointwise = pointwise,
        diagnostics = list(pareto_k = k, n_eff = rows$ess),
        psis_object = NULL
      ),
      stats::setNames(as.list(estimates), c(loo_columns, paste0("se_", loo_columns)))
    ),
    dims = c(brms::ndraws(fit), length(k)),
    yhash = response_hash(fit),
    class = c("psis_loo", "importance_sampling_loo", "loo")
  )
  if (isTRUE(options$reloo)) {
    return(with_refits(result, fit, options$k_threshold %||% 0.7))
  }
  caution(found$warnings)
  result
}

with_refits <- function(loo, fit, threshold) {
  if (!length(rows <- which(loo$diagnostics$pareto_k > threshold))) {
    return(loo)
  }
  found <- ask_about(fit, "POST", "reloo", list(threshold = threshold))
  caution(found$warnings)
  rows <- rows[!is.na(found$pointwise$refit[rows])]
  exact <- found$pointwise$elpd[rows]
  loo$pointwise[rows, loo_columns] <- c(
    exact,
    rowSums(loo$pointwise[rows, loo_columns[1:2], drop = FALSE]) - exact,
    -2 * exact
  )
  loo$estimates <- totals(loo$pointwise[, loo_columns, drop = FALSE])
  loo$diagnostics$pareto_k[rows] <- 0
  loo
}

# The service's request for brms's options, or NULL if it has none.
folding_of <- function(fit, options) {
  folds <- options$K %||% 10
  group <- options$group
  kind <- options[["folds"]]
  if (!all(names(options) %in% c("K", "group", "folds", "compare", "chains", "cores")) || length(kind) > 1) {
    NULL
  } else if (is.null(group)) {
    if (is.null(kind)) list(folds = folds)
  } else if (group %in% setdiff(names(fit$data), grep(":", names(fit$data), value = TRUE))) {
    switch(
      kind %||% "each",
      each = list(folds = length(unique(fit$data[[group]])), group = group),
      grouped = list(folds = folds, group = group),
      stratified = list(folds = folds, stratify = group)
    )
  }
}

totals <- function(pointwise) {
  cbind(Estimate = colSums(pointwise), SE = sqrt(nrow(pointwise) * apply(pointwise, 2, stats::var)))
}

# loo_compare() warns unless this is the same for all its models, brms's own among them.
response_hash <- function(fit) utils::getFromNamespace("hash_response", "brms")(fit)
