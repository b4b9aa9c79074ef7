# Options of formulas, missing values and measurement error.

gaps <- withr::with_seed(2, within(trials, {
  se <- runif(nrow(trials), 0.2, 0.5)
  xm <- replace(x, c(3, 11, 12, 40), NA)
  ym <- replace(y, c(5, 11, 30), NA)
  age <- rnorm(8)[factor(subject)]
  age_se <- rep(0.3, nrow(trials))
  income <- replace(age, subject == "s 2", NA)
  first <- item == 1
  other <- rev(item)
}))
apart <- set_rescor(FALSE)
has_draws <- function(...) function(fit) expect_in(c(...), variables(fit))

model(
  "nlf", bf(rt ~ top * part, nlf(part ~ inv_logit(k * x)), nlf(sigma ~ level + k * z), top + k + level ~ 1, nl = TRUE),
  prior = prior(normal(2, 1), nlpar = top) + prior(normal(0, 1), nlpar = k) + prior(normal(0, 1), nlpar = level)
)
model("cmc", bf(rating ~ x, center = FALSE) + lf(disc ~ 0 + f + (0 + f | subject), cmc = FALSE), family = cumulative())
model("options", bf(y ~ x + f, sparse = TRUE) + lf(sigma ~ z, decomp = "QR"))
model("mmc", y ~ x + mo(dose) + (mo(dose) | subject) + (1 + mmc(x, z) | mm(item, other)), gaps, without = "effects")
model(
  "mi", bf(ym | mi() ~ mi(xm) * arm + (mi(xm) | subject)) + bf(xm | mi() ~ z) + apart, gaps,
  effect = "xm", also = has_draws("Ymi_ym[5]", "Ymi_xm[40]")
)
model("mi together", bf(mvbind(ym, xm) | mi() ~ z) + set_rescor(TRUE), gaps, without = "log_lik")
# brms's log likelihood leaves out the errors, and it draws the true predictors of new rows at random.
model("mi(se)", ym | mi(se) ~ x, gaps, without = "log_lik", also = has_draws("Yl[48]"))
model(
  "me", y ~ me(x, se) * z + me(rt, se) + me(age, age_se, gr = subject), gaps,
  newdata = NULL, also = has_draws("Xme_mex[48]", "Xme_meage[s.1]", "corme__mex__mert")
)
model(
  "idx", bf(y ~ mi(income, idx = subject)) + bf(income | mi() + subset(first) + index(subject) ~ 1) + apart, gaps,
  newdata = NULL, without = "effects"
)
model("subset", bf(y | subset(item > 2) ~ x + (1 | subject)) + bf(y2 | subset(item < 2) ~ z) + apart, newdata = NULL, without = "effects")
