# Rewrites formulas so that they mean to the service what they mean in this R session.
#
# brms has evaluated every variable of a formula, such as `f(x)`, into a column of the fit's data. A variable
# keeps its text where the service is sure to compute the same, so that it can take new rows in the data's own
# columns. Any other is sent as that column.

term_operators <- c("+", "-", "*", "/", ":", "^", "%in%", "(")
autocorrelation_terms <- c("ar", "ma", "arma", "cosy", "unstr", "fcor", "sar", "car")
special_terms <- c(
  c("s", "t2", "te", "ti", "gp", "mo", "me", "mi", "cs", "gr", "mm", "mmc", "re", "offset", "cbind"),
  autocorrelation_terms
)
row_wise <- c("+", "-", "*", "/", "^", "(", "I", "abs", "sqrt", "exp", "log", "log2", "log10", "log1p")
# These learn from the rows, and in R also from those that were then dropped.
learning <- c(scale = "base", poly = "stats", bs = "splines", ns = "splines")

# Gathers what the rewritten formulas need: columns of the data, and matrices of `data2`.
new_inputs <- function(fit) {
  data <- fit[["data"]]
  # brms sorts the rows of a time series, and reports on them in the order given.
  order <- attr(data, "old_order")
  list2env(list(
    data = if (is.null(order)) data else data[order, , drop = FALSE],
    data2 = fit$data2,
    complete = is.null(attr(data, "na.action")),
    columns = list(),
    computed_from = character(),
    matrices = character()
  ))
}

code <- function(expression) {
  paste(trimws(deparse(expression, width.cutoff = 500, backtick = TRUE, control = NULL)), collapse = " ")
}

function_of <- function(expression) {
  if (is.call(expression)) sub("^(brms|mgcv|stats)::", "", deparse1(expression[[1]])) else ""
}

map_arguments <- function(call, rewrite, ...) as.call(c(call[[1]], lapply(as.list(call)[-1], rewrite, ...)))

formula_text <- function(formula, inputs, response = FALSE) {
  inputs$env <- environment(formula) %||% globalenv()
  if (is.null(inputs$data)) {
    return(code(formula))
  }
  left <- formula[[2]]
  if (response && function_of(left) == "|") {
    left <- call("|", rewrite_variable(left[[2]], inputs), rewrite_additions(left[[3]], inputs))
  } else if (response) {
    left <- rewrite_variable(left, inputs)
  }
  right <- formula[[3]]
  # A non-linear formula is Stan's arithmetic, and R never evaluates it.
  right <- if (isTRUE(attr(formula, "nl"))) use_columns(right, inputs) else rewrite_terms(right, inputs)
  paste(code(left), "~", code(right))
}

rewrite_additions <- function(additions, inputs) {
  if (function_of(additions) == "+") {
    return(map_arguments(additions, rewrite_additions, inputs))
  }
  additions[[1]] <- str2lang(sub("^resp_", "", function_of(additions)))
  map_arguments(additions, rewrite_argument, inputs)
}

rewrite_terms <- function(terms, inputs) {
  name <- function_of(terms)
  if (name %in% c("|", "||")) {
    effects <- terms[[2]]
    if (function_of(effects) == "|") {
      effects[[2]] <- rewrite_terms(effects[[2]], inputs)
    } else {
      effects <- rewrite_terms(effects, inputs)
    }
    call(name, effects, rewrite_group(terms[[3]], inputs))
  } else if (name %in% term_operators) {
    map_arguments(terms, rewrite_terms, inputs)
  } else if (name %in% special_terms) {
    terms[[1]] <- as.name(name)
    # brms matches this matrix to the rows by position, whatever its labels.
    if (name == "fcor") {
      dimnames(inputs$data2[[as.character(terms[[2]])]]) <- NULL
    }
    map_arguments(terms, if (name == "cs") rewrite_terms else rewrite_argument, inputs)
  } else if (identical(terms, quote(Intercept)) || !is.language(terms)) {
    terms
  } else {
    rewrite_variable(terms, inputs, coded = TRUE)
  }
}

rewrite_group <- function(group, inputs) {
  if (function_of(group) %in% term_operators) {
    map_arguments(group, rewrite_group, inputs)
  } else {
    rewrite_argument(group, inputs)
  }
}

# An argument of a special term is a variable, a matrix of `data2`, or a setting such as `k = knots + 1`.
rewrite_argument <- function(argument, inputs) {
  if (!is.language(argument)) {
    argument
  } else if (
    function_of(argument) %in% c(special_terms, ":") && any(all.vars(argument) %in% names(inputs$data))
  ) {
    map_arguments(argument, rewrite_argument, inputs)
  } else if (any(all.vars(argument) %in% names(inputs$data))) {
    rewrite_variable(argument, inputs)
  } else if (is.name(argument) && length(dim(inputs$data2[[as.character(argument)]])) == 2) {
    inputs$matrices <- union(inputs$matrices, as.character(argument))
    argument
  } else {
    value <- tryCatch(eval(argument, inputs$data2, inputs$env), error = function(error) NULL)
    if (is.atomic(value) && length(value)) str2lang(code(unname(value))) else argument
  }
}

# `coded` is for a variable of a model matrix, where a factor needs contrasts.
rewrite_variable <- function(variable, inputs, coded = FALSE) {
  # A response that is yet to be simulated has no column.
  if (
    !any(all.vars(variable) %in% names(inputs$data)) || (is.call(variable) && is_portable(variable, inputs))
  ) {
    return(use_columns(variable, inputs))
  }
  name <- if (is.name(variable)) as.character(variable) else deparse1(variable, width.cutoff = 500)
  values <- inputs$data[[name]] %||% eval(variable, c(inputs$data, inputs$data2), inputs$env)
  if (is.call(variable)) {
    inputs$computed_from <- union(inputs$computed_from, all.vars(variable))
  }
  if (NCOL(values) == 1) {
    if (coded || is.null(inputs$columns[[name]])) {
      inputs$columns[[name]] <- as_column(values, coded)
    }
    return(as.name(name))
  }
  # A matrix is a sum of its columns among terms, and cbind() of them as a response.
  suffixes <- colnames(values) %||% seq_len(ncol(values))
  names <- if (coded) paste0(name, suffixes) else as.character(suffixes)
  inputs$columns[names] <- lapply(seq_along(names), function(column) as.vector(unclass(values)[, column]))
  columns <- lapply(names, as.name)
  if (coded) {
    call("(", Reduce(function(sum, column) call("+", sum, column), columns))
  } else {
    as.call(c(quote(cbind), columns))
  }
}

is_portable <- function(expression, inputs) {
  if (!is.call(expression)) {
    column <- if (is.name(expression)) inputs$data[[as.character(expression)]] else expression
    return(is.numeric(column) && NCOL(column) == 1)
  }
  name <- deparse1(expression[[1]])
  home <- if (name %in% row_wise) {
    "base"
  } else if (inputs$complete && name %in% names(learning)) {
    learning[[name]]
  }
  arguments <- as.list(expression)[-1]
  # Only one variable, with settings that are whole numbers: what else they take is left to R.
  plain <- name %in%
    row_wise ||
    (all(vapply(arguments[-1], is.numeric, NA)) && all(names(arguments) %in% c("", "df", "degree")))
  !is.null(home) &&
    plain &&
    identical(get0(name, inputs$env, "function"), getExportedValue(home, name)) &&
    (name != "log" || length(arguments) == 1) &&
    all(vapply(arguments, is_portable, NA, inputs))
}

use_columns <- function(expression, inputs) {
  for (name in intersect(all.vars(expression), names(inputs$data))) {
    rewrite_variable(as.name(name), inputs)
  }
  expression
}

# Text gets R's order of levels, and a factor with no contrasts of its own gets those of `options()`.
as_column <- function(values, coded) {
  default <- identical(unname(getOption("contrasts")), c("contr.treatment", "contr.poly"))
  if (is.character(values) || (is.logical(values) && coded && !default)) {
    values <- factor(values)
  }
  if (!is.factor(values)) {
    return(as.vector(unclass(values)))
  }
  # A group of thousands of levels is given no matrix.
  if (coded && nlevels(values) > 1 && (!default || !is.null(attr(values, "contrasts")))) {
    attr(values, "contrasts") <- as.matrix(stats::contrasts(values))
  }
  values
}
