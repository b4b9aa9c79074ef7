# The checks that the service's model is the one that brms makes of the same call.

# The request for a fit, once a dry run has shown that it has brms's rows, parameters and priors.
checked_request <- function(service, fit) {
  translated <- translate(service, fit)
  request <- translated[c("dataset", "model")]
  table <- prior_table(fit, translated$inputs)
  sent <- table[table$source == "user", ]
  # The table may have been edited, or hold the defaults of other data. What differs is then sent too.
  for (last in c(FALSE, TRUE)) {
    request$model$priors <- prior_specs(sent, translated$inputs)
    preview <- answer(service, "POST", "/v1/dry-runs", request)
    if (preview$rows_used != nrow(fit$data)) {
      unsupported("bayesd would use ", preview$rows_used, " rows, and brms ", nrow(fit$data), ".")
    }
    theirs <- check_parameters(table, preview$priors)
    differing <- theirs[!same_priors(table, theirs), ]
    if (!nrow(differing)) {
      return(request)
    }
    if (last) unsupported("bayesd's prior of ", quoted(differing$parameter), " would not be brms's.")
    sent <- table[table$class %in% differing$class & nzchar(table$prior) | table$source == "user", ]
  }
}

# The rows of the service's priors that brms has too. The others are constants, such as `disc`.
check_parameters <- function(table, theirs) {
  if (!length(theirs)) theirs <- cbind(table[0, ], parameter = character())
  known <- address_of(theirs) %in% address_of(table)
  if (length(extra <- theirs$parameter[!known & !startsWith(theirs$prior, "constant(")])) {
    unsupported("bayesd's model would have ", quoted(extra), ", which brms's lacks.")
  }
  covered <- c(address_of(theirs), address_of(replace(theirs, "coef", "")), address_of(replace(theirs, c("coef", "group"), "")))
  # Equidistant thresholds have rows of their own in brms's table, though only the first is a parameter.
  lacking <- !address_of(table) %in% covered & !(table$class == "Intercept" & address_of(replace(table, "coef", "")) %in% address_of(theirs))
  if (any(lacking)) unsupported("bayesd's model would lack brms's ", address_words(table[which(lacking)[1], ]), ".")
  theirs[known, ]
}

same_priors <- function(table, theirs) {
  pairs <- data.frame(
    text = in_force(table, theirs, "prior"), lb = in_force(table, theirs, "lb"), ub = in_force(table, theirs, "ub"),
    their_text = theirs$prior, their_lb = theirs$lb, their_ub = theirs$ub
  )
  keys <- do.call(paste, pairs)
  distinct <- !duplicated(keys)
  as.logical(do.call(mapply, c(same_prior, pairs[distinct, ])))[match(keys, keys[distinct])]
}

# Of each row over all its responses, as the service gives it. A response that is missing adds nothing.
brms_log_lik <- function(fit, draws, newdata = NULL) {
  of <- function(...) suppressWarnings(brms::log_lik(fit, newdata, draw_ids = draws, cores = 1, ...))
  forms <- fit$formula$forms %||% list(fit$formula)
  additions <- lapply(forms, function(form) all.names(form$formula[[2]]))
  if (!any(c("mi", "subset") %in% unlist(additions)) || isTRUE(fit$formula$rescor)) {
    return(of())
  }
  rows <- newdata %||% new_inputs(fit)$data
  total <- matrix(0, length(draws), nrow(rows))
  for (form in forms) {
    subset <- brms::brmsterms(form)$adforms$subset
    used <- if (is.null(subset)) TRUE else as.logical(eval(subset[[2]][[2]], rows, environment(form$formula)))
    own <- of(resp = if (length(forms) > 1) form$resp)
    total[, used] <- total[, used] + replace(own, is.na(own), 0)
  }
  total
}

# Compares each row's log likelihood at a few draws, which shows that the draws mean the same to both.
check_likelihood <- function(service, fit) {
  theirs <- answer(service, "POST", fit_path(fit, "log-likelihood"), list(draws = 3))
  ours <- tryCatch(
    brms_log_lik(fit, theirs$draws),
    error = function(error) unsupported("brms cannot read bayesd's draws: ", conditionMessage(error))
  )
  values <- theirs$values
  if (!identical(dim(ours), dim(values))) unsupported("bayesd's likelihood has other rows than brms's.")
  agree <- ifelse(is.finite(ours), abs(ours - values) <= 1e-6 * pmax(1, abs(ours)), is.na(values))
  if (!isTRUE(all(agree))) {
    unsupported("bayesd's log likelihood is not brms's, as in row ", col(agree)[!agree %in% TRUE][1], ".")
  }
}
