# Simulated trials: 8 subjects by 6 items, with a response for each kind of family.
trials <- withr::with_seed(1, {
  rows <- expand.grid(item = 1:6, subject = paste("s", 1:8), stringsAsFactors = FALSE)
  size <- nrow(rows)
  within(rows, {
    x <- rnorm(size)
    z <- runif(size)
    f <- factor(sample(c("low", "mid", "high"), size, TRUE), c("low", "mid", "high"))
    arm <- ifelse(subject < "s 5", "a", "b")
    dose <- sample(0:3, size, TRUE)
    eta <- 0.5 * x + rnorm(8, sd = 0.5)[factor(subject)]
    y <- rnorm(size, eta)
    y2 <- rnorm(size, y)
    rt <- 0.2 + rlnorm(size, eta / 3, 0.4)
    hit <- rbinom(size, 1, plogis(eta))
    n <- rep(10, size)
    successes <- rbinom(size, n, plogis(eta))
    count <- rnbinom(size, 2, mu = exp(eta + 1.5))
    share <- rbeta(size, 5 * plogis(eta), 5 * plogis(-eta))
    rating <- findInterval(eta + rlogis(size), c(-1, 0, 1)) + 1
  })
})

# A short fit, whose chains are too short for a good verdict.
quick <- function(formula, data = trials, ..., chains = 1, iter = 100, seed = 1) {
  suppressMessages(suppressWarnings(
    brm(formula, data, ..., chains = chains, iter = iter, seed = seed),
    classes = "bayesd_not_converged"
  ))
}
