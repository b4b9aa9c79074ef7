# The service's draws as the `stanfit` within a brmsfit.

sampler_columns <- c("accept_stat__", "treedepth__", "stepsize__", "divergent__", "n_leapfrog__", "energy__")

with_draws <- function(service, fit, summary, priors) {
  values <- numbers_of(service, fit, "draws")
  draws <- in_brms_order(values, fit, summary$parameters$name)
  draws <- in_brms_bases(service, fit, draws)
  if (identical(attr(fit$prior, "sample_prior"), "yes")) {
    draws <- cbind(draws, as_prior_draws(numbers_of(service, fit, "prior-draws"), priors, fit$prior))
  }
  draws <- cbind(draws, values[, c("lprior", "lp__"), drop = FALSE])
  tuning <- as.list(utils::tail(summary$attempts$tuning, 1))
  fit$fit <- new_stanfit(
    draws,
    values[, sampler_columns, drop = FALSE],
    summary$chains,
    tuning,
    fit$bayesd$request$sampler$seed
  )
  fit
}

numbers_of <- function(service, fit, question) {
  read_binary(ask(service, "GET", fit_path(fit, question), query = list(format = "binary")))
}

# brms has one column for the parameters that share a class's prior, such as `prior_b` or `prior_sd_subject`.
as_prior_draws <- function(values, priors, table) {
  words <- function(...) gsub("_+", "_", sub("_+$", "", paste(..., sep = "_")))
  set_of <- function(rows) {
    ifelse(
      nzchar(rows$group),
      words(rows$class, rows$group),
      words(rows$class, rows$dpar, rows$resp, rows$nlpar)
    )
  }
  set <- set_of(priors)
  shared <- priors$class %in%
    c("b", "Intercept", "sd", "cor") &
    !set %in% set_of(table[nzchar(table$coef) & nzchar(table$prior), ]) &
    stats::ave(priors$prior, set, FUN = function(texts) length(unique(texts))) == 1
  columns <- list()
  for (at in seq_len(nrow(priors))) {
    parameter <- priors$parameter[at]
    # The prior of a simplex, or of correlations, is that of several parameters.
    own <- colnames(values)[
      colnames(values) == parameter |
        startsWith(colnames(values), paste0(parameter, "[")) |
        startsWith(colnames(values), paste0(parameter, "__"))
    ]
    if (shared[at]) columns[[set[at]]] <- c(columns[[set[at]]], own) else columns[own] <- own
  }
  # Taken in turn, since ordered thresholds have their shared prior only together.
  draws <- vapply(
    Filter(length, columns),
    function(own) {
      values[cbind(
        seq_len(nrow(values)),
        match(own, colnames(values))[seq_len(nrow(values)) %% length(own) + 1]
      )]
    },
    values[, 1]
  )
  `colnames<-`(draws, paste0("prior_", colnames(draws), recycle0 = TRUE))
}

# brms finds a group's effects by their start, and then goes by their order.
in_brms_order <- function(values, fit, reported) {
  names <- setdiff(colnames(values), c(".chain", ".iteration", ".draw", sampler_columns, "lprior", "lp__"))
  effects <- effect_names(fit$ranef, names)
  # The service samples a simplex by way of weights, which brms would take for more of its elements.
  others <- grep("^r_|_weight(\\[|$)", setdiff(names, reported), value = TRUE, invert = TRUE)
  draws <- values[, c(reported, others, names(effects)), drop = FALSE]
  colnames(draws) <- c(reported, others, unname(effects))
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
    if (length(own) != length(ours)) {
      unsupported("bayesd's levels of '", effect$group, "' are not brms's.")
    }
    # A level that is spelt otherwise, as 1e+05 is, keeps its turn among those that are.
    stats::setNames(ours, replace(ours, !ours %in% own, setdiff(own, ours)))
  })
  unlist(found)
}

new_stanfit <- function(draws, statistics, chains, tuning, seed) {
  size <- nrow(draws) / chains
  names <- colnames(draws)
  arguments <- list(
    iter = tuning$warmup + size * tuning$thin,
    warmup = tuning$warmup,
    thin = tuning$thin,
    seed = seed,
    method = "sampling",
    algorithm = "NUTS",
    sampler_t = "NUTS(diag_e)",
    save_warmup = FALSE,
    control = tuning[c("adapt_delta", "max_treedepth")]
  )
  columns <- function(values, rows) {
    lapply(stats::setNames(seq_len(ncol(values)), colnames(values)), function(at) values[rows, at])
  }
  samples <- lapply(seq_len(chains), function(chain) {
    rows <- (chain - 1) * size + seq_len(size)
    structure(
      columns(draws, rows),
      sampler_params = columns(statistics, rows),
      args = c(arguments, chain_id = chain)
    )
  })
  shapes <- shapes_of(names)
  simulation <- c(
    arguments[c("iter", "warmup", "thin")],
    list(
      samples = samples,
      chains = chains,
      n_save = rep(size, chains),
      warmup2 = rep(0, chains),
      permutation = rep(list(seq_len(size)), chains),
      pars_oi = names(shapes),
      dims_oi = shapes,
      fnames_oi = names,
      n_flatnames = length(names)
    )
  )
  fit <- empty_stanfit()
  fit@sim <- simulation
  fit@model_pars <- names(shapes)
  fit@par_dims <- shapes
  fit@stan_args <- lapply(samples, attr, "args")
  fit
}

#' @importClassesFrom rstan stanfit
empty_stanfit <- function() {
  library <- methods::new(
    methods::getClass("cxxdso", where = asNamespace("rstan")),
    sig = list(character()),
    dso_saved = FALSE,
    system = R.version$system,
    .CXXDSOMISC = new.env(parent = emptyenv())
  )
  methods::new(
    "stanfit",
    model_name = "bayesd",
    mode = 0L,
    date = date(),
    .MISC = new.env(parent = emptyenv()),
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
