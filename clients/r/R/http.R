# Requests to the service: the key, safe retries, errors, and waiting for jobs.

unfinished <- c("queued", "running")

# One successful response. A repeat has the same Idempotency-Key, so it creates nothing twice.
send <- function(service, method, path, body = NULL, query = NULL, wait = 0) {
  headers <- list(Authorization = paste("Bearer", service$key), Prefer = paste0("wait=", wait), Expect = "")
  handle <- curl::new_handle(
    customrequest = method,
    followlocation = FALSE,
    connecttimeout = 10,
    timeout = 660,
    noproxy = paste0("localhost,127.0.0.1,::1,0.0.0.0,", Sys.getenv("no_proxy", Sys.getenv("NO_PROXY")))
  )
  if (method == "POST") {
    headers$`Idempotency-Key` <- unique_key()
  }
  if (method == "POST" || !is.null(body)) {
    headers$`Content-Type` <- if (is.raw(body)) "application/octet-stream" else "application/json"
    if (!is.raw(body)) {
      body <- charToRaw(to_json(body %||% list()))
    }
    curl::handle_setopt(handle, postfieldsize_large = length(body), postfields = body)
  }
  curl::handle_setheaders(handle, .list = headers)
  response <- persist(service, paste0(service$url, path, query_text(query)), handle)
  if (response$status_code %/% 100 == 2) {
    return(response)
  }
  if (grepl("^application/problem\\+json", response$type)) {
    fail_with(from_json(response))
  }
  fail(
    "not_bayesd",
    paste0(service$url, " answered ", response$status_code, ", and not as bayesd does."),
    "Check the address."
  )
}

persist <- function(service, url, handle) {
  pause <- 0.1
  give_up <- NULL
  repeat {
    response <- tryCatch(curl::curl_fetch_memory(url, handle), error = identity)
    lost <- inherits(response, "error")
    if (!lost) {
      session$answered <- service$url
      if (!response$status_code %in% c(429, 502, 503, 504)) {
        break
      }
      pause <- max(pause, strtoi(header_of(response, "retry-after") %||% ""), na.rm = TRUE)
    }
    # A service that has answered before is probably restarting. Otherwise the address is suspect.
    patience <- if (identical(session$answered, service$url)) getOption("bayesd.patience", 120) else 1
    give_up <- give_up %||% (Sys.time() + patience)
    if (Sys.time() + pause > give_up) {
      break
    }
    Sys.sleep(pause)
    pause <- min(2 * pause, 5)
  }
  if (lost) {
    fail(
      "unreachable",
      paste0("No answer from ", service$url, ": ", conditionMessage(response)),
      "Check the address, and that the service is running."
    )
  }
  response
}

# The response to a request, after waiting for any job that it begins.
ask <- function(service, method, path, body = NULL, query = NULL) {
  response <- send(service, method, path, body, query)
  location <- header_of(response, "location")
  if (response$status_code != 202 || is.null(location)) {
    return(response)
  }
  await(service, from_json(response), sub("/result$", "", location))
  # A batch has no status of its own to follow.
  while ((response <- send(service, "GET", location, wait = 60))$status_code == 202) {
    NULL
  }
  response
}

answer <- function(service, method, path, body = NULL, query = NULL) {
  from_json(ask(service, method, path, body, query))
}

# The state of a job once it has succeeded. An interrupt stops the job, as it would stop a sampler here.
await <- function(service, state, path, silent = FALSE) {
  bar <- progress_bar(silent)
  on.exit(bar$clear())
  withCallingHandlers(
    while (isTRUE(state$status %in% unfinished)) {
      state <- from_json(send(service, "GET", path, wait = 1))
      if (state$status %in% unfinished) bar$show(state$progress)
    },
    interrupt = function(condition) {
      session$answered <- NULL # so that a service that is down is not waited for
      try(send(service, "POST", paste0(path, "/cancel")), silent = TRUE)
    }
  )
  if (!is.null(state$error)) {
    fail_with(state$error)
  }
  if (identical(state$status, "cancelled")) {
    fail("cancelled", paste0("'", state$id, "' was cancelled."))
  }
  state
}

# One line on standard error, which goes when the job ends. Quick jobs end before it appears.
progress_bar <- function(silent) {
  shown <- 0
  draw <- function(text) {
    cat("\r", formatC(text, width = -shown), "\r", sep = "", file = stderr())
    shown <<- nchar(text)
  }
  wanted <- !silent && getOption("bayesd.progress", interactive() || isatty(stderr()))
  list(
    show = function(progress) {
      done <- round(24 * progress$fraction)
      left <- if (is.null(progress$seconds_left)) {
        ""
      } else {
        sprintf(" about %.0f s left", progress$seconds_left + 1)
      }
      bar <- paste0(strrep("=", done), strrep(" ", 24 - done))
      if (wanted) {
        draw(sprintf("bayesd: %s %3.0f%% |%s|%s", progress$stage, 100 * progress$fraction, bar, left))
      }
    },
    clear = function() if (shown > 0) draw("")
  )
}

# Not from R's random numbers, which belong to the user and repeat after set.seed().
unique_key <- function() {
  paste0(basename(tempdir()), basename(tempfile("-")), format(Sys.time(), "-%Y%m%d%H%M%OS6"))
}

header_of <- function(response, name) curl::parse_headers_list(response$headers)[[name]]

query_text <- function(query) {
  values <- lapply(Filter(length, query), function(value) {
    if (is.logical(value)) {
      tolower(value)
    } else {
      vapply(value, format, "", scientific = FALSE, digits = 15, decimal.mark = ".")
    }
  })
  pairs <- paste0(
    rep(names(values), lengths(values)),
    "=",
    curl::curl_escape(unlist(values) %||% character())
  )
  if (length(values)) paste0("?", paste(pairs, collapse = "&"))
}

to_json <- function(fields) {
  if (!length(fields)) {
    return("{}")
  }
  enc2utf8(jsonlite::toJSON(fields, auto_unbox = TRUE, digits = I(17), na = "null", null = "null"))
}

text_of <- function(bytes) `Encoding<-`(rawToChar(bytes), "UTF-8")

from_json <- function(response) jsonlite::parse_json(text_of(response$content), simplifyVector = TRUE)
