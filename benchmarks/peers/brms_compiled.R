# Reads the job that is the script's argument, and compiles its model with brms and CmdStan.
source("brms_model.R")
job <- jsonlite::read_json(commandArgs(TRUE)[1])

compiled <- quietly(do.call(brm, c(brm_arguments(job), backend = "cmdstanr", chains = 0, silent = 2)))
run_chains <- function(seed, ...) {
  quietly(update(
    compiled, chains = 4, cores = job$cores, seed = seed, recompile = FALSE, refresh = 0, silent = 2, ...
  ))
}
