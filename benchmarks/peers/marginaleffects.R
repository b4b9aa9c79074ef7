# Times marginaleffects's average effect on bayesd's draws. Usage: Rscript marginaleffects.R job.json, with the
# file of draws and the column to compare in the job. Prints a line of JSON. No model is compiled.
suppressMessages({loadNamespace("rstan"); library(brms); library(marginaleffects)})
job <- jsonlite::read_json(commandArgs(TRUE)[1])
draws <- read.csv(job$draws, check.names = FALSE)
draws <- draws[!startsWith(names(draws), ".")]
size <- nrow(draws)

fit <- brm(as.formula(job$model$formula), read.csv(job$data, stringsAsFactors = TRUE), job$model$family, empty = TRUE)
fit$fit <- new(getClass("stanfit", where = asNamespace("rstan")), mode = 0L, stan_args = list(list(method = "sampling")), sim = list(
  samples = list(as.list(draws)), fnames_oi = names(draws), pars_oi = names(draws),
  dims_oi = lapply(draws, function(each) numeric(0)), chains = 1, iter = size, warmup = 0, thin = 1, n_save = size, warmup2 = 0
))
used <- system.time(found <- avg_comparisons(fit, variables = job$column))
cat(jsonlite::toJSON(auto_unbox = TRUE, digits = NA, list(
  seconds = used[["elapsed"]], cpu_seconds = used[["user.self"]] + used[["sys.self"]], estimate = found$estimate
)), "\n")
