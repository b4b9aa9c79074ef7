# A job's model and data, as brms takes them. A job is a JSON file with those, the seeds and the cores.
suppressPackageStartupMessages(library(brms))

seconds <- function(work) system.time(work)[["elapsed"]]
quietly <- function(work) suppressWarnings(suppressMessages(work))

response_formula <- function(model) {
  family <- model$family %||% "gaussian"
  family <- if (grepl("(", family, fixed = TRUE)) {
    eval(str2lang(family))
  } else {
    brmsfamily(family, link = model[["link"]], threshold = model$threshold %||% "flexible")
  }
  formula <- bf(as.formula(model[["formula"]]), family = family, nl = isTRUE(model$nonlinear))
  for (part in lapply(model$formulas, str2lang)) {
    formula <- switch(as.character(part[[1]]),
      `=` = do.call(bf, c(list(formula), setNames(list(part[[3]]), deparse(part[[2]])))),
      `~` = formula + lf(eval(part)),
      formula + eval(part)
    )
  }
  formula
}

brm_arguments <- function(job) {
  model <- job$model
  data <- read.csv(job[["data"]], stringsAsFactors = TRUE)
  if (!is.null(model$filter)) data <- droplevels(data[which(eval(str2lang(model$filter), data)), ])
  for (name in names(model$factors)) {
    data[[name]] <- factor(data[[name]], unlist(model$factors[[name]]) %||% sort(unique(data[[name]])))
  }
  options(contrasts = c(paste0("contr.", model$contrasts %||% "treatment"), "contr.poly"))
  formula <- Reduce(`+`, lapply(c(list(model), model$responses), response_formula))
  if (!is.null(model$rescor)) formula <- formula + set_rescor(model$rescor)
  priors <- Reduce(c, lapply(model$priors, function(prior) {
    if (prior$prior == "flat") prior$prior <- ""
    do.call(set_prior, prior)
  }))
  matrices <- lapply(job$data2, function(file) as.matrix(read.csv(file, row.names = 1, check.names = FALSE)))
  list(formula, data = data, prior = priors, data2 = matrices)
}
