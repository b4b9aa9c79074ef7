# Reads the job that is the script's argument, and compiles its model with brms.
suppressPackageStartupMessages(library(brms))
job <- jsonlite::read_json(commandArgs(TRUE)[1])
model <- job$model

data <- read.csv(job$data, stringsAsFactors = TRUE)
if (!is.null(model$filter)) data <- droplevels(data[which(eval(str2lang(model$filter), data)), ])
for (name in names(model$factors)) data[[name]] <- factor(data[[name]], unlist(model$factors[[name]]))
if (!is.null(model$contrasts)) options(contrasts = c(paste0("contr.", model$contrasts), "contr.poly"))
data2 <- lapply(job$data2, function(file) as.matrix(read.csv(file, row.names = 1, check.names = FALSE)))

formula <- do.call(bf, c(lapply(c(model$formula, model$formulas), as.formula), nl = isTRUE(model$nonlinear)))
family <- do.call(brmsfamily, c(
  list(if (is.null(model$family)) "gaussian" else model$family),
  model[intersect(names(model), c("link", "threshold"))]
))
priors <- Reduce(c, lapply(model$priors, function(prior) {
  if (prior$prior == "flat") prior$prior <- ""
  do.call(set_prior, prior)
}))

seconds <- function(work) system.time(work)[["elapsed"]]
quietly <- function(work) suppressWarnings(suppressMessages(work))
compile <- seconds(compiled <- quietly(
  brm(formula, data, family, prior = priors, data2 = data2, backend = "cmdstanr", chains = 0, silent = 2)
))
run_chains <- function(seed, ...) {
  quietly(update(
    compiled, chains = 4, cores = job$cores, seed = seed, recompile = FALSE, refresh = 0, silent = 2, ...
  ))
}
