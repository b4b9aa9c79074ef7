# brms's table of priors, and the service's. Both give a prior an address of six fields.

address_fields <- c("class", "resp", "dpar", "nlpar", "group", "coef")

address_of <- function(rows) {
  rows$coef <- gsub("[ `]", "", rows$coef)
  do.call(paste, c(unname(as.list(rows[address_fields])), sep = "\r"))
}

address_words <- function(row) {
  given <- unlist(row[address_fields])
  toString(paste0(names(given), " '", given, "'")[nzchar(given)])
}

# The fit's priors under the service's names for classes, with the values of `stanvar()` written in.
prior_table <- function(fit, inputs) {
  table <- as.data.frame(fit$prior)
  correlations <- c(L = "cor", Lrescor = "rescor", Lme = "corme", Lcortime = "cortime")
  table$class <- ifelse(table$class %in% names(correlations), correlations[table$class], table$class)
  if (any(!nzchar(table$class))) {
    unsupported("bayesd does not take priors that are Stan code.")
  }
  constants <- stan_constants(fit)
  for (field in c("prior", "lb", "ub")) {
    table[[field]] <- vapply(table[[field]], with_constants, "", constants, USE.NAMES = FALSE)
  }
  smooth <- table$class == "sds" & nzchar(table$coef)
  table$coef[smooth] <- vapply(
    table$coef[smooth],
    function(term) code(rewrite_terms(str2lang(term), inputs)),
    ""
  )
  table
}

stan_constants <- function(fit) {
  is_data <- vapply(fit$stanvars, function(each) each$block == "data" && is.numeric(each$sdata), NA)
  if (!all(is_data)) {
    unsupported("bayesd does not take Stan code from stanvar().")
  }
  constants <- lapply(fit$stanvars, function(each) as.vector(each$sdata))
  # The bound of a shift, such as `min_Y`, is a variable of brms's Stan program.
  if (any(grepl("min_Y", fit$prior$ub, fixed = TRUE))) {
    data <- brms::standata(fit)
    responses <- data[grep("^Y(_|$)", names(data))]
    constants[paste0("min_", names(responses))] <- lapply(responses, min)
  }
  constants
}

with_constants <- function(text, constants) {
  if (is.na(text)) {
    return("")
  }
  parsed <- if (length(constants)) tryCatch(str2lang(text), error = function(error) NULL)
  if (any(all.vars(parsed) %in% names(constants))) {
    code(do.call(substitute, list(parsed, constants)))
  } else {
    text
  }
}

# For each of `rows`, the entry of `field` in the table that applies: its own, its group's, or its class's.
in_force <- function(table, rows, field) {
  set <- table[nzchar(table[[field]]), ]
  found <- rep(NA_character_, nrow(rows))
  for (ignored in list(NULL, "coef", c("coef", "group"))) {
    rows[ignored] <- ""
    found <- ifelse(is.na(found), set[[field]][match(address_of(rows), address_of(set))], found)
  }
  ifelse(is.na(found), "", found)
}

# The text may be the service's, so it can call nothing but arithmetic.
number_of <- function(text) {
  arithmetic <- mget(c("(", "+", "-", "*", "/", "^", "c", "rep", "sqrt", "exp", "log"), baseenv())
  if (is.character(text)) {
    text <- tryCatch(str2lang(text), error = function(error) NULL)
  }
  value <- tryCatch(eval(text, arithmetic, emptyenv()), error = function(error) NULL)
  if (is.numeric(value)) value else NA_real_
}

prior_specs <- function(rows) {
  lapply(seq_len(nrow(rows)), function(at) {
    row <- as.list(rows[at, ])
    bounds <- lapply(row[c("lb", "ub")], function(text) if (nzchar(text)) number_of(text))
    if (anyNA(bounds)) {
      unsupported("bayesd does not take the bounds of ", address_words(row), ".")
    }
    c(
      prior = if (nzchar(row$prior)) row$prior else "flat",
      Filter(nzchar, row[address_fields]),
      Filter(function(bound) isTRUE(is.finite(bound)), bounds)
    )
  })
}

# A prior's name and arguments, so that `normal(0, 1/2)` is `normal(0, 0.5)`.
read_prior <- function(text) {
  if (text %in% c("", "flat")) {
    return(list(name = "flat", arguments = numeric()))
  }
  call <- tryCatch(str2lang(sub("^std_normal.*", "normal(0, 1)", text)), error = function(error) {
    as.name(text)
  })
  name <- sub("^lkj_corr.*", "lkj", code(as.list(call)[[1]]))
  arguments <- unlist(lapply(as.list(call)[-1], number_of), use.names = FALSE)
  # Shrinkage priors have defaults and flags, and reach the service as they were written.
  list(
    name = name,
    arguments = switch(
      name,
      horseshoe = ,
      R2D2 = numeric(),
      dirichlet = if (length(unique(arguments)) == 1) arguments[1] else arguments,
      arguments
    )
  )
}

# The service cuts bounds down to where the prior has any density.
support_of <- function(prior) {
  switch(
    prior$name,
    exponential = ,
    gamma = ,
    inv_gamma = ,
    lognormal = ,
    weibull = c(0, Inf),
    beta = c(0, 1),
    uniform = prior$arguments,
    c(-Inf, Inf)
  )
}

same_prior <- function(text, lb, ub, their_text, their_lb, their_ub) {
  prior <- read_prior(text)
  within <- function(bounds) {
    support <- support_of(prior)
    c(max(bounds[1], support[1], na.rm = TRUE), min(bounds[2], support[2], na.rm = TRUE))
  }
  alike <- function(one, other) isTRUE(all.equal(one, other, tolerance = 1e-10))
  alike(prior, read_prior(their_text)) &&
    (prior$name == "constant" ||
      alike(within(c(number_of(lb), number_of(ub))), within(as.numeric(c(their_lb, their_ub)))))
}
