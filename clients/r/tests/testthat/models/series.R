# Residuals that are correlated within series. The rows are shuffled, and the series differ in length.

series <- trials[withr::with_seed(2, sample(nrow(trials), 41)), ]
series$count <- round(3 * series$rt)

model("arma", bf(y ~ x + (1 | subject) + arma(item, subject, p = 2), sigma ~ z), series, newdata = series[1:20, ])
model(
  "stationary", y | se(z, sigma = TRUE) ~ x + arma(item, subject, cov = TRUE), series,
  family = student(), newdata = series[1:20, ]
)
model("unstructured", bf(y ~ x + unstr(item, subject), sigma ~ arm), series, newdata = series[1:20, ])
# brms draws the latent residuals of new rows afresh.
model("latent", count ~ x + cosy(item, subject), series, family = poisson(), newdata = NULL)
