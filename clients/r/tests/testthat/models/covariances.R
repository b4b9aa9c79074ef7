# Known covariances, spatial autoregressions and Gaussian processes.

subjects <- rev(paste("s", 1:9))
kinship <- structure(0.6^abs(outer(1:9, 1:9, "-")) + diag(9:1) / 10, dimnames = list(subjects, subjects))
borders <- structure(1 * (abs(outer(1:6, 1:6, "-")) %in% c(1, 3)), dim = c(6, 6), dimnames = list(1:6, 1:6))

model(
  "relatives", y ~ x + (x | gr(subject, cov = A)) + car(W, gr = item, type = "bym2"),
  data2 = list(A = kinship, W = borders)
)
model("neighbours", count ~ x + car(W, gr = item) + (1 | gr(subject, by = arm, cov = A)), family = poisson(), data2 = list(A = kinship, W = borders))
model("sines", bf(
  y ~ gp(x, z, k = 3, iso = FALSE, by = arm, cov = "matern32", c = c(2, 3)) + gp(rt, k = 4, gr = FALSE, scale = FALSE),
  sigma ~ gp(z, k = 3, by = x, cov = "matern52") + gp(dose, k = 3, cov = "exponential")
))
# On new rows both sides draw the process anew.
model(
  "processes", y ~ gp(dose, item, iso = FALSE, cov = "matern52", by = arm) + gp(dose, gr = FALSE, cov = "exponential") + gp(item),
  newdata = NULL
)
