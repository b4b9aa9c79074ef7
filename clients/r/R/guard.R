# The checks, before sampling, that the service's model is the one that brms makes of the same call.

# The request for a fit, with the priors and notes of a dry run that has brms's rows, parameters and priors.
checked_request <- function(service, fit) {
  translated <- translate(service, fit)
  request <- translated[c("dataset", "model")]
  table <- prior_table(fit, translated$inputs)
  sent <- table[table$source == "user", ]
  # The table may have been edited, or hold the defaults of other data. What differs is then sent too.
  for (last in c(FALSE, TRUE)) {
    request$model$priors <- prior_specs(sent)
    preview <- answer(service, "POST", "/v1/dry-runs", request)
    if (preview$rows_used != nrow(fit$data)) {
      unsupported("bayesd would use ", preview$rows_used, " rows, and brms ", nrow(fit$data), ".")
    }
    if (length(differences <- preview$notes$message[preview$notes$code == "decomposed_priors"])) {
      unsupported(differences)
    }
    theirs <- check_parameters(table, preview$priors)
    differing <- theirs[!same_priors(table, theirs), ]
    if (!nrow(differing)) {
      return(list(request = request, priors = theirs, notes = preview$notes, inputs = translated$inputs))
    }
    if (last) {
      unsupported("bayesd's prior of ", quoted(differing$parameter), " would not be brms's.")
    }
    sent <- table[table$class %in% differing$class & nzchar(table$prior) | table$source == "user", ]
  }
}

# The rows of the service's priors that brms has too. The others are constants, such as `disc`.
check_parameters <- function(table, theirs) {
  if (!length(theirs)) {
    theirs <- cbind(table[0, ], parameter = character())
  }
  known <- address_of(theirs) %in% address_of(table)
  if (length(extra <- theirs$parameter[!known & !startsWith(theirs$prior, "constant(")])) {
    unsupported("bayesd's model would have ", quoted(extra), ", which brms's lacks.")
  }
  covered <- c(
    address_of(theirs),
    address_of(replace(theirs, "coef", "")),
    address_of(replace(theirs, c("coef", "group"), ""))
  )
  # Equidistant thresholds have rows of their own in brms's table, though only the first is a parameter.
  # So has the weight of a mixture that the others are compared with.
  lacking <- !address_of(table) %in% covered &
    !grepl("^theta[0-9]+$", table$class) &
    !(table$class == "Intercept" & address_of(replace(table, "coef", "")) %in% address_of(theirs))
  if (any(lacking)) {
    unsupported("bayesd's model would lack brms's ", address_words(table[which(lacking)[1], ]), ".")
  }
  theirs[known, ]
}

same_priors <- function(table, theirs) {
  pairs <- data.frame(
    text = in_force(table, theirs, "prior"),
    lb = in_force(table, theirs, "lb"),
    ub = in_force(table, theirs, "ub"),
    their_text = theirs$prior,
    their_lb = theirs$lb,
    their_ub = theirs$ub
  )
  keys <- do.call(paste, pairs)
  distinct <- !duplicated(keys)
  as.logical(do.call(mapply, c(same_prior, pairs[distinct, ])))[match(keys, keys[distinct])]
}
