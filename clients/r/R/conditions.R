`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

# Every error has the class `bayesd_error`, and another made from its code, such as `bayesd_unknown_column`.
fail <- function(code, detail, hint = NULL, ...) {
  stop(errorCondition(
    paste(c(detail, hint), collapse = "\n"),
    code = code,
    detail = detail,
    hint = hint,
    ...,
    class = c(paste0("bayesd_", code), "bayesd_error")
  ))
}

# `problem` is an error as the service sends it.
fail_with <- function(problem) {
  place <- problem$place
  marked <- if (!is.null(place)) {
    c(place$text, paste0(strrep(" ", place$start), strrep("^", max(1, place$end - place$start))))
  }
  fail(
    problem$code,
    paste(c(problem$detail, marked), collapse = "\n  "),
    problem$hint,
    status = problem$status
  )
}

# The model is sound, but the service would not fit it as brms does.
unsupported <- function(...) fail("unsupported", paste0(...))

caution <- function(messages, class = NULL) {
  for (message in messages) {
    warning(warningCondition(message, class = c(class, "bayesd_warning")))
  }
}

inform <- function(class, ...) {
  message(structure(list(message = paste0(..., "\n")), class = c(class, "message", "condition")))
}

quoted <- function(names, most = 5) {
  paste0(toString(sQuote(utils::head(names, most), FALSE)), if (length(names) > most) ", ...")
}
