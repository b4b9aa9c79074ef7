# Fits each file whose path comes on standard input, in one session, and answers with a line.

arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(bayesd))
input <- file("stdin", "r")
while (length(path <- readLines(input, n = 1))) {
  trials <- read.csv(path)
  # The package would find the same data, and its fit, already there.
  trials$rt[1] <- trials$rt[1] + runif(1)
  iter <- 2 * as.numeric(arguments[2])
  fit <- brm(as.formula(arguments[1]), trials, student(), iter = iter, seed = 1)
  cat(class(fit)[1], "\n", sep = "")
  flush(stdout())
}
