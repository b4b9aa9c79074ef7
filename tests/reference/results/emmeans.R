# What emmeans answers on simulated random designs, given made-up draws of their coefficients.
# Run in this directory: Rscript emmeans.R [designs] [file]
suppressMessages(library(emmeans))
arguments <- commandArgs(TRUE)
designs <- if (length(arguments) > 0) as.integer(arguments[1]) else 36
file <- if (length(arguments) > 1) arguments[2] else "emmeans.jsonl"
set.seed(1)
rows <- 40
pick <- function(options) options[[sample.int(length(options), 1)]]
uneven <- function(levels) sample(c(levels, sample(levels, rows - length(levels), TRUE, runif(length(levels), 0.3))))

# n is nested in a, and m in n. k is nested in a only by the formula: its labels repeat.
rights <- c(
  "a * b + c + x", "a + b + c + d + x", "(a + b + c + d)^2", "a * x + b * d + log(z)", "a + n + b * x",
  "a * b + n + d", "a + n + m + c", "a/k + b + x", "a * x + I(x^2) + b + offset(log(z))", "n * b + a + x",
  "a + b * c + sqrt(z):b + x", "a * b * c + x:d"
)
responses <- list(
  list("y", "gaussian", "identity"), list("log(y)", "gaussian", "identity"), list("count", "poisson", "log"),
  list("hit", "bernoulli", "logit"), list("sqrt(y)", "gaussian", "identity"), list("hit", "bernoulli", "probit"),
  list("log10(y)", "gaussian", "identity"), list("log(y + 1)", "gaussian", "identity"),
  list("scale(y)", "gaussian", "identity"), list("2 * sqrt(y)", "gaussian", "identity"), list("y", "gamma", "log")
)

simulate <- function() {
  m <- uneven(1:9)
  n <- c(1, 1, 2, 3, 4, 4, 5, 6, 6)[m]
  a <- pick(list(c(1, 1, 2, 2, 3, 3), c(1, 1, 1, 1, 2, 2), c(1, 2, 2, 2, 3, 3)))[n]
  data.frame(
    a = paste0("a", a), n = paste0("n", n), m = paste0("m", m), k = paste0("k", n - ave(n, a, FUN = min) + 1),
    b = uneven(paste0("b", 1:pick(2:3))), c = uneven(c("c1", "c2")), d = uneven(0:1), x = round(rnorm(rows, 1), 1),
    z = round(rlnorm(rows) + 0.1, 1), w = sample(c(1, 5, 45), rows, TRUE), y = round(rlnorm(rows) + 0.1, 1),
    count = rpois(rows, 3), hit = uneven(0:1)
  )
}

# The median and both ends of the interval, of which the draws are an odd number so that medians transform.
table_of <- function(found, ...) {
  found <- as.data.frame(summary(found, ...))
  list(found = found, numbers = unname(as.matrix(found[, ncol(found) - 2:0])))
}

ask <- function(grid, trend, columns, nested) {
  variables <- sample(setdiff(columns, "k"), pick(c(1, 1, 2)))
  others <- setdiff(columns, c(variables, nested, "a"[any(variables %in% nested)]))
  by <- if (length(others) && runif(1) < 0.4) pick(others)
  weights <- pick(c("equal", "proportional", "cells"))
  kind <- pick(c("link", "response", "regridded", "expected", "slope"))
  method <- pick(list(c("pairwise", "pairwise"), c("consec", "consecutive"), c("trt.vs.ctrl", "reference")))
  request <- list(variables = I(variables), by = I(as.character(by)), weights = weights)
  request <- c(request, switch(kind,
    response = list(scale = "response", regrid = FALSE), regridded = list(scale = "response"),
    expected = list(scale = "expected"), slope = list(slope = trend$name)
  ))
  # A mean of the model is on the scale of its left side.
  if (kind == "expected" && grid$linked) grid$grid <- regrid(grid$grid)
  if (kind == "slope" && is.null(trend)) return(NULL)
  source <- if (kind == "slope") trend$grid else grid$grid
  # In one step, emmeans would take the crossed factors' frequencies from within each nest.
  nests <- unique(c(nested, unlist(source@model.info$nesting)))
  if (weights == "proportional" && any(c(variables, by) %in% nests)) {
    source <- emmeans(source, union(nests, c(variables, by)), weights = weights)
  }
  means <- emmeans(source, variables, by = by, weights = weights)
  if (kind == "regridded") means <- regrid(means)
  type <- if (kind == "response") "response" else "link"
  own <- table_of(means, type = type)
  keys <- do.call(paste, own$found[c(variables, by)])
  answer <- list(request = request, keys = I(keys), means = own$numbers)
  # emmeans orders nested levels by their nests first, so two variables would pair up in another order.
  if (nrow(own$numbers) <= 8 && !anyNA(own$numbers) && (length(variables) == 1 || !length(nested))) {
    answer$request$contrasts <- method[2]
    answer$contrasts <- table_of(contrast(means, method[1], by = by), type = type)$numbers
  }
  # One empty cell of a nest leaves emmeans without a mean, though the others have weights.
  if (nrow(own$numbers) <= 12 && !(length(nested) && anyNA(own$numbers))) answer
}

lines <- lapply(seq_len(designs), function(number) {
  data <- simulate()
  right <- rights[(number - 1) %% length(rights) + 1]
  response <- responses[[(number - 1) %% length(responses) + 1]]
  formula <- as.formula(paste(response[[1]], "~", right))
  weighted <- runif(1) < 0.5
  names <- colnames(model.matrix(formula, data))
  # The test makes the same draws.
  draws <- outer(1:5, seq_along(names), function(draw, column) 0.2 * sin(draw * column + number) + 0.1 * cos(column))
  draws[, 1] <- draws[, 1] + if (grepl("sqrt", response[[1]])) 4 else 0
  colnames(draws) <- names
  used <- all.vars(formula[[3]])
  at <- if ("x" %in% used && runif(1) < 0.4) list(x = pick(list(2, c(-1, 2)))) else list()
  if ("n" %in% used && !"m" %in% used && runif(1) < 0.3) at$n <- paste0("n", c(1:3, 5, 6))
  linked <- response[[3]] != "identity"
  grid_at <- function(at) {
    suppressMessages(do.call(qdrg, c(
      list(formula, data = data, mcmc = draws, at = at),
      if (weighted) list(weights = data$w), if (linked) list(link = response[[3]])
    )))
  }
  grid <- grid_at(at)
  # emmeans finds these numbers in a fitted model, and here there is none.
  if (response[[1]] == "scale(y)") grid <- update(grid, tran = make.tran("scale", y = data$y))
  # emtrends() needs a model object, so slopes are the differences of two of its grids.
  trend <- NULL
  if (length(numbers <- intersect(c("x", "z"), used[!grepl("offset", right) | used != "z"]))) {
    name <- pick(numbers)
    moved <- function(step) grid_at(modifyList(at, setNames(list(grid@levels[[name]] + step), name)))@linfct
    trend <- list(name = name, grid = grid)
    trend$grid@linfct <- (moved(1e-5) - moved(-1e-5)) / 2e-5
    trend$grid@grid$.offset. <- trend$grid@misc$tran <- NULL
  }
  columns <- intersect(c("a", "b", "c", "d", "n", "m", "k"), used)
  asked <- lapply(1:8, function(question) {
    # emmeans cannot summarise draws where a mean has no weights.
    tryCatch(
      suppressMessages(ask(list(grid = grid, linked = linked), trend, columns, names(grid@model.info$nesting))),
      error = function(error) message("Left out a question on ", right, ": ", conditionMessage(error))
    )
  })
  jsonlite::toJSON(list(
    number = number, formula = paste(response[[1]], if (weighted) "| weights(w)", "~", right), family = response[[2]],
    link = response[[3]], data = as.list(data[c(all.vars(formula), "w"[weighted])]), columns = names,
    at = if (length(at)) at, questions = Filter(Negate(is.null), asked)
  ), digits = I(7), auto_unbox = TRUE, na = "null", null = "null")
})
writeLines(unlist(lines), file)
