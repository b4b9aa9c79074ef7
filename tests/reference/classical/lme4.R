# What lm, glm, lmer and glmer give on simulated data. From this directory: Rscript lme4.R
library(lme4)
set.seed(1)
d <- expand.grid(item = paste0("i", 1:8), subject = sprintf("s%02d", 1:20))
n <- nrow(d)
by <- function(group, sd) rnorm(nlevels(group), 0, sd)[group]
d$school <- factor(paste0("k", (as.integer(d$subject) - 1) %/% 4))
d$x <- round(rnorm(n), 2)
d$year <- 2000 + 5 * d$x
d$f <- sample(c("a", "b", "c"), n, TRUE)
d$w <- sample(1:4, n, TRUE)
d$n <- sample(3:9, n, TRUE)
d$hours <- round(runif(n, 1, 3), 1)
eta <- 0.3 + 0.5 * d$x + 0.4 * (d$f == "b") + by(d$school, 0.6) + by(d$subject, 0.7) +
  d$x * by(d$subject, 0.5) + by(d$item, 0.5) + d$x * by(d$item, 0.4)
d$y <- round(exp(1 + 0.2 * (eta + rnorm(n, 0, 0.7))), 3)
d$yes <- rbinom(n, 1, plogis(eta))
d$hits <- rbinom(n, d$n, plogis(eta))
d$count <- rpois(n, d$hours * exp(eta / 2))
d$noise <- round(rnorm(n), 2)
d$noise <- round(d$noise - 0.9 * ave(d$noise, d$subject), 3)
d$tied <- round(d$noise + (1 + d$x) * by(d$item, 1), 3)
d$coin <- as.integer(d$noise > ave(d$noise, d$subject, FUN = median))
write.csv(d, "data.csv", row.names = FALSE, quote = FALSE)

# Tighter than the defaults, so that the digits are the estimator's and not the optimiser's.
linear <- lmerControl("bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e5))
general <- function(family) glmerControl("bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e5),
  tolPwrss = if (family$link %in% c("logit", "log")) 1e-7 else 1e-13)
exact <- glm.control(1e-12)
mixed <- function(formula, ...) eval(substitute(lmer(formula, d, control = linear, ...)))
generalised <- function(formula, family, ...) eval(substitute(glmer(formula, d, family, control = general(family), ...)))
case <- function(fit, formula, ..., method = NULL) {
  is_mixed <- inherits(fit, "merMod")
  table <- coef(summary(fit))
  parts <- if (is_mixed) as.data.frame(VarCorr(fit))
  parts <- parts[parts$grp != "Residual", ]
  list(
    model = list(formula = formula, ...), method = method,
    estimates = I(unname(table[, 1])), errors = I(unname(table[, 2])),
    p_values = if (ncol(table) > 3) I(unname(table[, 4])),
    sds = I(sort(as.numeric(parts$sdcor[is.na(parts$var2)]))),
    cors = I(sort(as.numeric(parts$sdcor[!is.na(parts$var2)]))),
    sigma = if (family(fit)$family == "gaussian") sigma(fit),
    log_likelihood = as.numeric(logLik(fit)), aic = AIC(fit), bic = BIC(fit),
    singular = is_mixed && isSingular(fit)
  )
}
cases <- list(
  case(lm(y ~ x * f, d), "y ~ x * f"),
  case(lm(y ~ 0 + f + poly(x, 2) + offset(hours), d, weights = w - 1),
       "y | weights(w - 1) ~ 0 + f + poly(x, 2) + offset(hours)"),
  case(glm(yes ~ x + f, binomial, d, weights = w, control = exact), "yes | weights(w) ~ x + f", family = "bernoulli"),
  case(glm(cbind(hits, n - hits) ~ year, binomial("probit"), d, control = exact), "hits | trials(n) ~ year",
       family = "binomial", link = "probit"),
  case(glm(count ~ x + offset(log(hours)), poisson, d, control = exact), "count | rate(hours) ~ x", family = "poisson"),
  case(mixed(y ~ x + f + (x | subject) + (x | item)), "y ~ x + f + (x | subject) + (x | item)"),
  case(mixed(y ~ x + (x | subject) + (1 | item), REML = FALSE), "y ~ x + (x | subject) + (1 | item)", method = "ML"),
  case(mixed(log(y) ~ scale(year) + (1 | school / subject)), "y ~ scale(year) + (1 | school / subject)",
       family = "lognormal"),
  case(mixed(log(y) ~ x + offset(hours / 9) + (x || subject), weights = 100 * w),
       "log(y) | weights(100 * w) ~ x + offset(hours / 9) + (x || subject)"),
  case(mixed(y ~ x + (1 | subject) + (0 + x | subject), subset = f != "c"),
       "y ~ x + (1 | subject) + (0 + x | subject)", filter = "f != 'c'"),
  case(mixed(noise ~ x + (1 | subject)), "noise ~ x + (1 | subject)"),
  case(mixed(tied ~ x + (x | item)), "tied ~ x + (x | item)"),
  case(generalised(yes ~ x + (1 | subject) + (1 | item), binomial()), "yes ~ x + (1 | subject) + (1 | item)",
       family = "bernoulli"),
  case(generalised(coin ~ x + (1 | subject), binomial()), "coin ~ x + (1 | subject)", family = "bernoulli"),
  case(generalised(cbind(hits, n - hits) ~ x + f + (x | subject) + (1 | item), binomial("probit")),
       "hits | trials(n) ~ x + f + (x | subject) + (1 | item)", family = "binomial", link = "probit"),
  case(generalised(cbind(hits, n - hits) ~ x + (1 | subject), binomial("cloglog"), weights = w),
       "hits | trials(n) + weights(w) ~ x + (1 | subject)", family = "binomial", link = "cloglog"),
  case(generalised(count ~ x + offset(log(hours)) + (1 | subject) + (1 | item), poisson()),
       "count ~ x + offset(log(hours)) + (1 | subject) + (1 | item)", family = "poisson")
)
writeLines(sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(9), null = "null"), "lme4.jsonl")
