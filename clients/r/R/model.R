# A brmsfit's model as the service takes it.

# The request's `dataset` and `model`, but for the priors. The data and any matrices are uploaded.
translate <- function(service, fit) {
  inputs <- new_inputs(fit)
  several <- inherits(fit$formula, "mvbrmsformula")
  responses <- lapply(if (several) unname(fit$formula$forms) else list(fit$formula), response_spec, inputs)
  model <- responses[[1]]
  if (several) {
    model[c("responses", "rescor")] <- list(responses[-1], fit$formula$rescor)
  }
  if (!is.null(fit$formula$cov_ranef)) {
    unsupported("bayesd takes gr(cov = ), and not `cov_ranef`.")
  }
  if (isFALSE(fit$formula$mecor)) {
    model$mecor <- FALSE
  }
  if (identical(attr(fit$prior, "sample_prior"), "only")) {
    model$prior_only <- TRUE
  }
  lapply(responses, check_latent_values, isTRUE(model$prior_only))
  if (length(knots <- knots_of(fit))) {
    model$knots <- lapply(knots, I)
  }
  for (name in inputs$matrices) {
    model$data2[[name]] <- store(service, matrix_table(inputs$data2[[name]]))
  }
  list(dataset = if (length(inputs$columns)) store(service, inputs$columns), model = model, inputs = inputs)
}

# These differ from brms in ways that neither the priors nor the log likelihood would show.
check_latent_values <- function(spec, prior_only) {
  if (prior_only && any(grepl("\\bme\\(", c(spec[["formula"]], spec$formulas)))) {
    unsupported("bayesd's prior of me() ignores the measurements, and brms's does not.")
  }
  left <- str2lang(spec[["formula"]])[[2]]
  if (all(c("mi", "weights") %in% all.names(left))) {
    unsupported("bayesd and brms differ on the weights() of a response with mi().")
  }
}

response_spec <- function(formula, inputs) {
  predicted <- c("mu", names(formula$pforms))
  spec <- list(
    formula = formula_text(formula$formula, inputs, response = TRUE),
    formulas = I(c(
      vapply(unname(formula$pforms), parameter_formula, "", inputs),
      if (!is.null(autocor <- attr(formula$formula, "autocor"))) {
        paste0("acformula(~ ", code(rewrite_terms(autocor[[2]], inputs)), ")")
      },
      sprintf("%s = %s", names(formula$pfix), vapply(formula$pfix, code, ""))
    )),
    family = code(family_call(formula$family, predicted))
  )
  if (isTRUE(attr(formula$formula, "nl"))) {
    spec$nonlinear <- TRUE
  }
  c(spec, design_options(formula$formula))
}

parameter_formula <- function(formula, inputs) {
  text <- formula_text(formula, inputs)
  options <- design_options(formula)
  if (isTRUE(attr(formula, "nl"))) {
    paste0("nlf(", text, ")")
  } else if (length(options)) {
    paste0("lf(", text, ", ", toString(paste(names(options), "=", lapply(options, code))), ")")
  } else {
    text
  }
}

design_options <- function(formula) {
  defaults <- list(cmc = TRUE, center = TRUE, sparse = FALSE, decomp = "none")
  given <- attributes(formula)[intersect(names(defaults), names(attributes(formula)))]
  given[!as.logical(Map(identical, given, defaults[names(given)]))]
}

# The family as a call, with the link of each parameter that has a formula.
family_call <- function(family, predicted) {
  if (inherits(family, "customfamily")) {
    unsupported("bayesd does not take custom families.")
  }
  if (inherits(family, "mixfamily")) {
    components <- lapply(seq_along(family$mix), function(k) {
      family_call(family$mix[[k]], sub(paste0(k, "$"), "", predicted))
    })
    return(as.call(c(quote(mixture), components, order = family$order)))
  }
  settings <- c(
    family[intersect(c("link", paste0("link_", predicted)), names(family))],
    if (!identical(family$threshold %||% "flexible", "flexible")) family["threshold"],
    if (!is.null(family$refcat) && !identical(family$refcat, family$cats[1])) family["refcat"]
  )
  as.call(c(as.name(family$family), settings))
}

# A square matrix as a table whose first column and header hold its labels.
matrix_table <- function(values) {
  values <- as.matrix(values)
  labels <- rownames(values) %||% as.character(seq_len(nrow(values)))
  columns <- lapply(seq_len(ncol(values)), function(column) as.numeric(values[, column]))
  c(list(.level = labels), stats::setNames(columns, labels))
}
