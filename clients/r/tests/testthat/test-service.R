# Finding the service, and talking to it.

test_that("the service does not vary a column that R has computed a term from", {
  bend <- function(x) pmax(x, 0)
  fit <- quick(y ~ x + bend(x) + z)
  expect_error(bayesd_request("averages", slope = "x", fit = fit), class = "bayesd_computed_in_r")
  expect_error(bayesd_request("averages", at = list(x = 1), fit = fit), class = "bayesd_computed_in_r")
  found <- suppressWarnings(bayesd_request("averages", slope = "z", center = "mean", fit = fit))
  expect_equal(found$results$estimate, fixef(fit)["z", "Estimate"], tolerance = 1e-6)
})

test_that("any route can be reached, with data frames and fits as fields", {
  fit <- quick(y ~ x + arm)
  asked <- function(...) suppressWarnings(bayesd_request(..., fit = fit), classes = "bayesd_warning")
  rows <- data.frame(x = c(-1, 1), arm = "b")
  expect_equal(asked("predictions", dataset = rows)$predictions$estimate, fitted(fit, rows)[, "Estimate"])
  expect_equal(asked("hypotheses", hypotheses = "x > 0")$results$estimate, fixef(fit)["x", "Estimate"])
  expect_match(asked("summary.txt", probability = 0.5, method = "GET"), "l-50% CI")
  expect_setequal(
    suppressWarnings(bayesd_request("/v1/comparisons", fits = list(fit, quick(y ~ x))))$results$formula,
    c("y ~ x + arm", "y ~ x")
  )
  expect_error(
    asked("hypotheses", hypotheses = "xx > 0"),
    "xx > 0\n  \\^\\^\nDid you mean 'x'",
    class = "bayesd_unknown_parameter"
  )
})

test_that("a fit shows its progress, and an interrupt cancels it", {
  skip_on_os("windows") # which has no such signal
  withr::local_options(bayesd.progress = TRUE)
  shown <- progress_bar
  # Ctrl-C comes a moment after the bar is first drawn, while a request is waiting.
  pressing <- NULL
  press <- function() processx::process$new("sh", c("-c", paste("sleep 0.3; kill -INT", Sys.getpid())))
  local_mocked_bindings(progress_bar = function(...) {
    bar <- shown(...)
    list(clear = bar$clear, show = function(progress) {
      bar$show(progress)
      pressing <<- pressing %||% press()
    })
  })
  endless <- function() {
    tryCatch(quick(y ~ z, chains = 4, iter = 1e7, thin = I(1000)), interrupt = function(condition) NULL)
  }
  drawn <- capture.output(invisible(endless()), type = "message")
  expect_match(drawn, "bayesd: .*%", all = FALSE)
  newest <- bayesd_request("/v1/fits", limit = 1, method = "GET")$items
  expect_error(
    await(find_service(), as.list(newest[c("id", "status")]), paste0("/v1/fits/", newest$id)),
    class = "bayesd_cancelled"
  )
})

test_that("a wrong key or address is named", {
  service <- find_service()
  with_service <- function(url, key) {
    withr::with_envvar(c(BAYESD_URL = url, BAYESD_API_KEY = key), bayesd_request("/v1/fits"))
  }
  expect_type(with_service(paste0(service$url, "/v1/"), service$key), "list")
  expect_error(with_service(service$url, "wrong"), class = "bayesd_invalid_key")
  expect_error(with_service(service$url, "two\nlines"), class = "bayesd_missing_key")
  expect_error(with_service("127.0.0.1:8000", service$key), class = "bayesd_bad_url")
})

test_that("a local service is started, found by its files, and not trusted once it has ended", {
  skip_if_not(nzchar(Sys.which(Sys.getenv("BAYESD_COMMAND", "bayesd"))), "the service is not installed here")
  withr::local_envvar(BAYESD_URL = NA, BAYESD_API_KEY = NA, BAYESD_DATA_DIR = withr::local_tempdir())
  running <- session$process
  withr::defer(session$process <- running)
  expect_message(expect_length(bayesd_request("/v1/fits")$items, 0), "Starting bayesd")
  expect_no_message(service <- find_service())
  stop_service()
  expect_error(find_service(start = FALSE), class = "bayesd_no_service")
  withr::local_options(bayesd.patience = 0.2)
  expect_error(send(service, "GET", "/v1/fits"), class = "bayesd_unreachable")
})
