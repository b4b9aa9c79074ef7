# The check, after sampling, that the draws mean the same to brms as to the service.

# Where brms has no log likelihood, each parameter that has a formula is compared.
check_likelihood <- function(service, fit) {
  count <- max(2, min(5, 1e6 %/% nrow(fit$data)))
  theirs <- answer(service, "POST", fit_path(fit, "log-likelihood"), list(draws = count))
  if (has_whole_log_lik(fit)) {
    rows <- rows_to_check(fit)
    ours <- tryCatch(
      if (is.null(rows)) brms_log_lik(fit, theirs$draws) else log_lik_of_rows(fit, theirs$draws, rows),
      error = identity
    )
    if (!inherits(ours, "error")) {
      return(check_agreement(ours, theirs$values[, rows %||% TRUE, drop = FALSE], "log likelihood"))
    }
    # brms leaves some densities to other packages, such as RWiener.
    if (!grepl("Please install", conditionMessage(ours))) {
      unsupported("brms cannot read bayesd's draws: ", conditionMessage(ours))
    }
  }
  for (form in forms_of(fit)) {
    for (dpar in names(brms::brmsterms(form)$dpars)) {
      response <- if (length(forms_of(fit)) > 1) form$resp
      pair <- expected_values(service, fit, theirs$draws, response, dpar = dpar)
      check_agreement(pair$ours, pair$theirs, dpar)
    }
  }
}

# brms takes one row at a time. Of many that stand alone, it gets some evenly spaced, and some of each level.
rows_to_check <- function(fit, most = 300) {
  size <- nrow(fit$data)
  alone <- is.null(fit$formula$forms) &&
    !any(autocorrelation_terms %in% all.names(fit$formula$formula)) &&
    is.null(attr(fit$formula$formula, "autocor")) &&
    !any(c("mi", "subset") %in% left_names(fit))
  if (size > 2 * most && alone) {
    spaced <- function(rows) rows[unique(round(seq(1, length(rows), length.out = most)))]
    firsts <- lapply(Filter(Negate(is.double), fit$data), function(values) spaced(which(!duplicated(values))))
    sort(unique(c(spaced(seq_len(size)), unlist(firsts))))
  }
}

log_lik_of_rows <- function(fit, draws, rows) {
  of_row <- suppressWarnings(brms::log_lik(fit, draw_ids = draws, pointwise = TRUE))
  prepared <- with_lowest_count(attr(of_row, "draws"))
  prepared$dpars[] <- lapply(names(prepared$dpars), function(dpar) brms::get_dpar(prepared, dpar))
  suppressWarnings(vapply(rows, function(row) of_row(list(i = row), prepared), numeric(length(draws))))
}

# brms's log likelihood leaves out the errors of mi(se), and under `rescor` any row that lacks a response.
has_whole_log_lik <- function(fit) {
  imputing <- Filter(Negate(is.null), lapply(forms_of(fit), function(form) brms::brmsterms(form)$adforms$mi))
  measured <- vapply(imputing, function(term) length(term[[2]]) > 1, NA)
  !any(measured) && !(length(imputing) && isTRUE(fit$formula$rescor))
}

# Another model would differ at every draw. At an extreme one, as under a wide prior, brms's arithmetic may
# fail.
check_agreement <- function(ours, theirs, what) {
  if (!identical(dim(ours), dim(theirs))) {
    unsupported("bayesd's ", what, " is of other rows than brms's.")
  }
  agree <- ifelse(is.finite(ours), abs(ours - theirs) <= 1e-6 * pmax(1, abs(ours)), is.na(theirs))
  if (any(colSums(agree, na.rm = TRUE) == 0)) {
    unsupported("bayesd's ", what, " is not brms's.")
  }
}

forms_of <- function(fit) fit$formula$forms %||% list(fit$formula)

# brms takes all responses at once, unless they are of different rows.
responses_of <- function(fit) {
  if ("subset" %in% left_names(fit)) as.list(fit$formula$responses %||% list(NULL)) else list(NULL)
}

# The variables and functions on the left of any response's formula.
left_names <- function(fit) unlist(lapply(forms_of(fit), function(form) all.names(form$formula[[2]])))

# Of each row over all its responses, as the service gives it. A response that is missing adds nothing.
brms_log_lik <- function(fit, draws, newdata = NULL) {
  of <- function(response = NULL) {
    prepared <- suppressWarnings(brms::prepare_predictions(
      fit,
      newdata,
      draw_ids = draws,
      resp = response,
      check_response = TRUE
    ))
    if (is.null(prepared$resps)) {
      prepared <- with_lowest_count(prepared)
    } else {
      prepared$resps[] <- lapply(prepared$resps, with_lowest_count)
    }
    suppressWarnings(brms::log_lik(prepared, cores = 1))
  }
  if (!any(c("mi", "subset") %in% left_names(fit)) || isTRUE(fit$formula$rescor)) {
    return(of())
  }
  rows <- newdata %||% new_inputs(fit)$data
  total <- matrix(0, length(draws), nrow(rows))
  for (form in forms_of(fit)) {
    subset <- brms::brmsterms(form)$adforms$subset
    used <- if (is.null(subset)) TRUE else as.logical(eval(subset[[2]][[2]], rows, environment(form$formula)))
    own <- of(if (!is.null(fit$formula$forms)) form$resp)
    total[, used] <- total[, used] + replace(own, is.na(own), 0)
  }
  total
}

# A truncated count can be at its lower bound in brms's Stan program, which brms's log_lik() leaves out.
with_lowest_count <- function(prepared) {
  if (identical(prepared$family$type, "int") && !is.null(prepared$data[["lb"]])) {
    prepared$data$lb <- prepared$data$lb - 1
  }
  prepared
}

# brms's and the service's, each as draws by rows, by response and then by category. `draws` are evenly
# spaced.
expected_values <- function(service, fit, draws, response, newdata = NULL, dataset = NULL, dpar = NULL) {
  ours <- brms::posterior_epred(fit, newdata, draw_ids = draws, resp = response, dpar = dpar)
  body <- list(
    draws = length(draws),
    include_draws = TRUE,
    response = response,
    dataset = dataset,
    dpar = dpar
  )
  found <- answer(service, "POST", fit_path(fit, "predictions"), body)$predictions
  # The service has the reference category first, wherever it is among the levels.
  categories <- if (length(dim(ours)) == 3 && length(unique(found$response)) == 1) {
    dimnames(ours)[[3]]
  } else {
    unique(found$category)
  }
  columns <- order(match(found$response, unique(found$response)), match(found$category, categories))
  list(ours = matrix(ours, length(draws)), theirs = do.call(cbind, found$draws)[, columns, drop = FALSE])
}
