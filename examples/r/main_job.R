# Fit, test, predict and compare from R. But for `bayesd::`, it is a script for brms.
#
#   Rscript -e 'install.packages("clients/r", repos = NULL, type = "source")'
#   BAYESD_URL=... BAYESD_API_KEY=... Rscript examples/r/main_job.R stroop.csv

library(brms)

stroop <- read.csv(commandArgs(trailingOnly = TRUE)[1])

varying <- bayesd::brm(
  rt ~ condition + (condition | subject) + (1 | item),
  data = stroop,
  prior = prior(normal(0, 100), class = b)
)
summary(varying)
hypothesis(varying, "conditionincongruent > 50")

new_rows <- data.frame(condition = c("congruent", "incongruent"))
cbind(new_rows, fitted(varying, new_rows, re_formula = NA))

constant <- update(varying, rt ~ condition + (1 | subject) + (1 | item))
loo_compare(loo(varying), loo(constant))
