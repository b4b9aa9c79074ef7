# With no service named, the package starts one. It must not keep its data with the user's own.
if (!nzchar(Sys.getenv("BAYESD_URL"))) {
  withr::local_envvar(BAYESD_DATA_DIR = tempfile("bayesd-"), .local_envir = teardown_env())
  withr::defer(stop_service(), teardown_env())
}
withr::local_options(bayesd.fallback = FALSE, .local_envir = teardown_env())
