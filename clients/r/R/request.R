#' Reach any route of the service
#'
#' Sends a request and waits for its answer, with the progress, retries and errors of [brm()]. A running
#' service lists its routes at `/docs`.
#'
#' @param route A path such as `"/v1/fits"` or, with `fit`, what follows the fit's own, such as `"averages"`.
#' @param ... The fields of the body or, for a GET, of the query. A data frame given as `dataset` is uploaded,
#'   and fits given as `fits` stand for their ids. [I()] keeps a single value an array.
#' @param fit A fit from [brm()] that the request is about.
#' @param method By default a POST if there are any fields, and otherwise a GET.
#' @return The answer as a list whose tables are data frames, with its warnings raised. A file is text or
#'   bytes.
#' @examplesIf nzchar(Sys.getenv("BAYESD_URL"))
#' fit <- bayesd::brm(breaks ~ wool * tension, data = warpbreaks, family = poisson())
#' bayesd_request("averages", by = "tension", fit = fit)$results
#' @export
bayesd_request <- function(route, ..., fit = NULL, method = if (...length()) "POST" else "GET") {
  service <- find_service()
  if (!is.null(fit)) {
    refuse_computed(fit, list(...))
    route <- fit_path(on_service(service, fit), route)
  }
  if (!startsWith(route, "/")) {
    fail("invalid_field", paste0("The route '", route, "' needs a `fit`, or a start such as /v1/."))
  }
  fields <- as_fields(service, list(...))
  method <- toupper(method)
  response <- if (method %in% c("GET", "DELETE")) {
    ask(service, method, route, query = fields)
  } else {
    ask(service, method, route, fields)
  }
  if (grepl("^application/json", response$type) && length(response$content)) {
    found <- from_json(response)
    caution(found[["warnings"]])
    found
  } else if (grepl("^text/|svg", response$type)) {
    text_of(response$content)
  } else {
    response$content
  }
}

# A term that R has computed, such as `f(x)`, is a column of its own to the service, and would not follow x.
refuse_computed <- function(fit, fields) {
  varied <- c(
    lapply(fields[c("at", "compare", "grid")], names),
    fields[c("slope", "variables")],
    strsplit(as.character(fields[["effects"]]), ":", fixed = TRUE)
  )
  if (length(sources <- intersect(unlist(varied), fit$bayesd$computed_from))) {
    fail(
      "computed_in_r",
      paste0("R has computed a term from ", quoted(sources), ", so the service cannot vary that."),
      "Use marginaleffects, emmeans or brms's own functions on the fit."
    )
  }
}

arrays <- c(
  "by", "coefficients", "effects", "fits", "formulas", "hypotheses", "labels", "parameters", "smooths",
  "statistics", "variables"
)

as_fields <- function(service, fields) {
  if (is.data.frame(fields[["dataset"]])) {
    fields$dataset <- store(service, lapply(fields$dataset, as_column, coded = FALSE))
  }
  if (is.list(fields[["fits"]])) {
    fields$fits <- vapply(
      unname(fields$fits),
      function(fit) if (is.character(fit)) fit else on_service(service, fit)$bayesd$id,
      ""
    )
  }
  listed <- names(fields) %in% arrays & vapply(fields, is.atomic, NA)
  fields[listed] <- lapply(fields[listed], function(values) if (!is.null(values)) I(unname(values)))
  # Named values, such as c(a = 1), are an object.
  rapply(
    fields,
    function(values) if (is.null(names(values))) values else as.list(values),
    c("numeric", "integer", "character"),
    how = "replace"
  )
}
