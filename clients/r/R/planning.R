#' Power and design analysis
#'
#' Simulates a study many times on the service, fits each data set, and counts how often hypotheses succeed.
#'
#' @param x A pilot's fit from [brm()], whose posterior is the truth; or a formula, as [brm()] takes it.
#' @param hypotheses As for `hypothesis()`, or a list with decisions such as
#'   `list(hypothesis = "x", max_width = 0.1)`.
#' @param data The study's predictors and groups. The default is the pilot's rows.
#' @param design In place of `data`, such as
#'   `list(groups = c(subject = 40, item = 32), counterbalanced = list(x = c(-0.5, 0.5)))`.
#' @param truth Values of parameters by name, such as `c(b_Intercept = 0, b_x = 0.5, sigma = 1)`.
#' @param sizes By group, the numbers of its levels to try, such as `list(subject = c(20, 40))`.
#' @param family,prior,data2 For a formula, as in [brm()].
#' @param seed The default is drawn from R's random numbers.
#' @param ... Other fields of the service's request, such as `simulations`, `alpha` and `wanted_power`.
#' @return A list of the analysis's `id`, its `results` by hypothesis and size, and the `least_sizes` that
#'   have the wanted power.
#' @examplesIf nzchar(Sys.getenv("BAYESD_URL"))
#' power_analysis(
#'   y ~ arm, "armdrug > 0",
#'   design = list(groups = c(person = 40), between = list(person = list(arm = c("control", "drug")))),
#'   truth = c(Intercept = 0, armdrug = 0.6, sigma = 1), simulations = 10
#' )$results
#' @export
power_analysis <- function(
  x,
  hypotheses,
  data = NULL,
  design = NULL,
  truth = NULL,
  sizes = NULL,
  family = NULL,
  prior = NULL,
  data2 = NULL,
  seed = sample.int(.Machine$integer.max, 1),
  ...
) {
  service <- find_service()
  study <- if (inherits(x, "brmsfit")) {
    list(fit = on_service(service, x)$bayesd$id, dataset = data)
  } else {
    unfitted_model(service, x, data, family, prior, data2)
  }
  fields <- list(
    hypotheses = hypotheses,
    design = design,
    truth = truth,
    sizes = lapply(sizes, I),
    seed = seed
  )
  found <- answer(
    service,
    "POST",
    "/v1/power-analyses",
    as_fields(service, Filter(length, c(study, fields, list(...))))
  )
  caution(found$warnings)
  tables <- lapply(found[c("results", "least_sizes")], function(rows) {
    if (is.data.frame(rows)) jsonlite::flatten(rows)
  })
  c(found["id"], tables)
}

# A study that has no response yet, of which brms can make no model to check against.
unfitted_model <- function(service, formula, data, family, prior, data2) {
  with_family <- function(form) {
    brms::bf(form, family = if (is.null(form$family)) family %||% stats::gaussian())
  }
  if (inherits(formula, "mvbrmsformula")) {
    formula$forms <- lapply(formula$forms, with_family)
  } else {
    formula <- with_family(brms::bf(formula))
  }
  unfitted <- list(formula = formula, data = data, data2 = data2, prior = prior %||% brms::empty_prior())
  translated <- translate(service, unfitted)
  translated$model$priors <- prior_specs(prior_table(unfitted, translated$inputs))
  translated[c("dataset", "model")]
}

#' Bayes factors across priors
#'
#' One coefficient's Bayes factor against a point, under priors other than the fit's. No refit is needed.
#'
#' @param fit A fit from [brm()].
#' @param parameter The coefficient's name.
#' @param priors Text such as `"normal(0, 1)"`, or priors from `prior()`. The default is the fit's own over a
#'   range of scales.
#' @param scales Each prior is taken with each of these in place of its own scale.
#' @param ... Other fields of the service's request: `null`, and `lb` or `ub` for a one-sided test.
#' @return A data frame with a row for each prior. `bf` is in favour of an effect.
#' @examplesIf nzchar(Sys.getenv("BAYESD_URL"))
#' fit <- bayesd::brm(extra ~ group, data = sleep, prior = prior(normal(0, 2)))
#' prior_bayes_factors(fit, "group2", scales = c(0.5, 1, 2, 4))
#' @export
prior_bayes_factors <- function(fit, parameter, priors = character(), scales = numeric(), ...) {
  if (inherits(priors, "brmsprior")) {
    priors <- priors$prior
  }
  bayesd_request(
    "prior-bayes-factors",
    parameter = parameter,
    priors = I(priors),
    scales = I(scales),
    ...,
    fit = fit
  )$results
}
