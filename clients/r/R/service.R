# Finding the service: the one that is named, the one on this machine, or else one of this session's own.

session <- new.env()

find_service <- function(start = TRUE) {
  url <- sub("(/v1)?/*$", "", trimws(Sys.getenv("BAYESD_URL")))
  key <- trimws(Sys.getenv("BAYESD_API_KEY"))
  if (!nzchar(url)) {
    url <- announced_url() %||% start_service(start)
  }
  if (!grepl("^https?://[^/@#?]+(/[^#?]*)?$", url)) {
    fail(
      "bad_url",
      "BAYESD_URL is not a plain http or https URL.",
      "Give one such as http://127.0.0.1:8000, and the key apart from it."
    )
  }
  if (!nzchar(key) && identical(url, announced_url())) {
    key <- kept("key") %||% ""
  }
  if (!grepl("^[ -~]+$", key, perl = TRUE)) {
    fail("missing_key", paste0("There is no usable key for ", url, "."), "Set BAYESD_API_KEY.")
  }
  list(url = url, key = key)
}

data_directory <- function() {
  set <- function(name) if (nzchar(Sys.getenv(name))) Sys.getenv(name)
  set("BAYESD_DATA_DIR") %||%
    switch(
      Sys.info()[["sysname"]],
      Windows = file.path(Sys.getenv("LOCALAPPDATA"), "bayesd", "bayesd"),
      Darwin = file.path(set("XDG_DATA_HOME") %||% "~/Library/Application Support", "bayesd"),
      file.path(set("XDG_DATA_HOME") %||% "~/.local/share", "bayesd")
    )
}

# The first line of a file that `bayesd serve` keeps.
kept <- function(name) {
  path <- file.path(data_directory(), name)
  if (file.access(path, 4) == 0 && file.size(path) > 0) readLines(path, n = 1, warn = FALSE)
}

# An address whose process has ended is stale. Its port may be another program's by now, and must get no key.
announced_url <- function() {
  started <- tryCatch(
    {
      process <- ps::ps_handle(as.integer(kept("pid")))
      if (ps::ps_status(process) != "zombie") ps::ps_create_time(process)
    },
    error = function(error) NULL
  )
  # A process that began later has only been given the same number.
  if (isTRUE(started <= file.mtime(file.path(data_directory(), "pid")) + 1)) kept("url")
}

start_service <- function(wanted) {
  program <- Sys.which(Sys.getenv("BAYESD_COMMAND", "bayesd"))
  if (!wanted || !nzchar(program)) {
    fail(
      "no_service",
      "No service is named, none runs on this machine, and the command `bayesd` was not found.",
      "Set BAYESD_URL and BAYESD_API_KEY, or run `bayesd serve`, or set BAYESD_COMMAND to the command's path."
    )
  }
  message("Starting bayesd. It stops when this R session ends.")
  log <- tempfile("bayesd-", fileext = ".log")
  session$process <- processx::process$new(
    program,
    c("serve", "--port", "0"),
    stdout = log,
    stderr = "2>&1",
    supervise = TRUE
  )
  reg.finalizer(session, function(session) stop_service(), onexit = TRUE)
  while (is.null(announced_url()) && session$process$is_alive()) {
    Sys.sleep(0.05)
  }
  # Another session may have started one at the same moment, which then has the data directory.
  give_up <- Sys.time() + if (any(grepl("Another bayesd", readLines(log, warn = FALSE)))) 30 else 0
  while (is.null(url <- announced_url()) && Sys.time() < give_up) {
    Sys.sleep(0.05)
  }
  url %||% fail("start_failed", "bayesd could not start.", utils::tail(readLines(log), 10))
}

stop_service <- function() {
  # Not by an interrupt, which a process that was started in the background ignores.
  if (!is.null(session$process) && session$process$signal(tools::SIGTERM)) {
    session$process$wait(10000)
  }
  session$process <- NULL
}
