# Times brms on CmdStan. Usage: Rscript brms.R job.json, which holds the data file, a bayesd model, the seeds
# and the cores. Prints a line of JSON for each seed.
source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), "brms_compiled.R"), chdir = TRUE)

for (seed in job$seeds) {
  elapsed <- seconds({
    fit <- run_chains(seed)
    found <- quietly(summary(fit))
  })
  tables <- c(found[c("fixed", "spec_pars", "cor_pars", "splines", "mo", "rescor_pars")], found$random)
  column <- function(...) unlist(lapply(tables, function(table) table[, c(...)]))
  cat(jsonlite::toJSON(auto_unbox = TRUE, list(
    seconds = elapsed, ess = min(column("Bulk_ESS", "Tail_ESS"), na.rm = TRUE),
    rhat = max(column("Rhat"), na.rm = TRUE), divergences = sum(nuts_params(fit, pars = "divergent__")$Value)
  )), "\n")
}
