# Times brms's answers about a fit. Usage: Rscript brms_questions.R job.json, as for brms.R, with a hypothesis
# and an effect in the job. Prints a line of JSON, with the median seconds of each question.
source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), "brms_compiled.R"), chdir = TRUE)

# An answer's time depends on the number of draws and not on how well they mix, so the trees are kept short.
fit <- run_chains(job$seeds[[1]], control = list(max_treedepth = 4))
timed <- function(ask) median(replicate(length(job$seeds), seconds(quietly(ask()))))
cat(jsonlite::toJSON(auto_unbox = TRUE, list(
  `point hypothesis` = timed(function() hypothesis(fit, job$hypothesis)),
  `conditional effect` = timed(function() conditional_effects(fit, job$effect)),
  `expected values` = timed(function() fitted(fit)),
  R2 = timed(function() bayes_R2(fit)),
  LOO = timed(function() loo(fit, cores = job$cores))
)), "\n")
