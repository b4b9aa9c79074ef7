# The service's draws as the `stanfit` within a brmsfit.

sampler_columns <- c("accept_stat__", "treedepth__", "stepsize__", "divergent__", "n_leapfrog__", "energy__")

fit_path <- function(fit, question) paste0("/v1/fits/", fit$bayesd$id, "/", question)

with_draws <- function(service, fit, summary, seed) {
  values <- read_binary(ask(service, "GET", fit_path(fit, "draws"), query = list(format = "binary")))
  colnames(values) <- without_backticks(colnames(values))
  draws <- in_brms_order(values, fit, without_backticks(summary$parameters$name))
  draws <- in_brms_bases(service, fit, draws)
  tuning <- as.list(utils::tail(summary$attempts$tuning, 1))
  fit$fit <- new_stanfit(draws, values[, sampler_columns, drop = FALSE], summary$chains, tuning, seed)
  fit
}

# brms finds a group's effects by their start, and then goes by their order.
in_brms_order <- function(values, fit, reported) {
  names <- setdiff(colnames(values), c(".chain", ".iteration", ".draw", sampler_columns, "lp__"))
  effects <- effect_names(fit$ranef, names)
  # The service samples a simplex by way of weights, which brms would take for more of its elements.
  others <- grep("^r_|_weight(\\[|$)", setdiff(names, reported), value = TRUE, invert = TRUE)
  draws <- values[, c(reported, others, names(effects), "lp__"), drop = FALSE]
  colnames(draws) <- c(reported, others, unname(effects), "lp__")
  draws
}

# brms's name for each group effect, in its order, by the service's name.
effect_names <- function(ranef, theirs) {
  levels <- attr(ranef, "levels")
  found <- lapply(seq_len(NROW(ranef)), function(at) {
    effect <- lapply(ranef[c("group", "dpar", "resp", "nlpar", "coef")], `[[`, at)
    prefix <- paste(Filter(nzchar, c(setdiff(effect$dpar, "mu"), effect$resp, effect$nlpar)), collapse = "_")
    start <- paste0("r_", effect$group, if (nzchar(prefix)) "__", prefix, "[")
    end <- paste0(",", effect$coef, "]")
    ours <- paste0(start, gsub("[ \t\r\n]", ".", levels[[effect$group]]), end)
    own <- theirs[startsWith(theirs, start) & endsWith(theirs, end)]
    if (length(own) != length(ours)) unsupported("bayesd's levels of '", effect$group, "' are not brms's.")
    # A level that is spelt otherwise, as 1e+05 is, keeps its turn among those that are.
    stats::setNames(ours, replace(ours, !ours %in% own, setdiff(own, ours)))
  })
  unlist(found)
}

new_stanfit <- function(draws, statistics, chains, tuning, seed) {
  size <- nrow(draws) / chains
  names <- colnames(draws)
  arguments <- list(
    iter = tuning$warmup + size * tuning$thin, warmup = tuning$warmup, thin = tuning$thin, seed = seed,
    method = "sampling", algorithm = "NUTS", sampler_t = "NUTS(diag_e)", save_warmup = FALSE,
    control = tuning[c("adapt_delta", "max_treedepth")]
  )
  columns <- function(values, rows) lapply(stats::setNames(seq_len(ncol(values)), colnames(values)), function(at) values[rows, at])
  samples <- lapply(seq_len(chains), function(chain) {
    rows <- (chain - 1) * size + seq_len(size)
    structure(columns(draws, rows), sampler_params = columns(statistics, rows), args = c(arguments, chain_id = chain))
  })
  shapes <- shapes_of(names)
  simulation <- c(arguments[c("iter", "warmup", "thin")], list(
    samples = samples, chains = chains, n_save = rep(size, chains), warmup2 = rep(0, chains),
    permutation = rep(list(seq_len(size)), chains),
    pars_oi = names(shapes), dims_oi = shapes, fnames_oi = names, n_flatnames = length(names)
  ))
  library <- methods::new(methods::getClass("cxxdso", where = asNamespace("rstan")),
    sig = list(character()), dso_saved = FALSE, system = R.version$system, .CXXDSOMISC = new.env(parent = emptyenv()))
  methods::new("stanfit",
    model_name = "bayesd", model_pars = names(shapes), par_dims = shapes, mode = 0L, sim = simulation,
    stan_args = lapply(samples, attr, "args"), date = date(), .MISC = new.env(parent = emptyenv()),
    stanmodel = methods::new("stanmodel", model_name = "bayesd", dso = library)
  )
}

# rstan takes the variables one after another. Elements that stand together are a vector, and others scalars.
shapes_of <- function(names) {
  runs <- rle(sub("\\[.*", "", names))
  run <- rep(seq_along(runs$values), runs$lengths)
  together <- (!runs$values %in% runs$values[duplicated(runs$values)])[run] & grepl("[", names, fixed = TRUE)
  first <- !together | !duplicated(run)
  shapes <- lapply(which(first), function(at) if (together[at]) runs$lengths[run[at]] else integer())
  stats::setNames(shapes, ifelse(together, runs$values[run], names)[first])
}
