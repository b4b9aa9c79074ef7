# A spline's basis is fixed only up to a rotation, and mgcv's depends on rounding. So the service's
# coefficients are turned into brms's basis, which leaves each curve and each penalty as it was.

in_brms_bases <- function(service, fit, draws) {
  if (!any(startsWith(colnames(draws), "sds_"))) {
    return(draws)
  }
  theirs <- numbers_of(service, fit, "smooth-bases")
  data <- brms::standata(fit, internal = TRUE)
  rows <- attr(data, "old_order") %||% seq_len(nrow(theirs))
  # The penalised blocks, which come in the same order on both sides within each formula.
  blocks <- split(colnames(theirs), factor(stem <- sub("\\[.*", "", colnames(theirs)), unique(stem)))
  blocks <- blocks[startsWith(names(blocks), "s_")]
  for (name in grep("^Xs(_|$)", names(data), value = TRUE)) {
    prefix <- sub("^Xs", "", name)
    if (ncol(data[[name]])) {
      free <- paste0("bs", prefix, "_", colnames(data[[name]]))
      draws[, free] <- draws[, free] %*% change_of_basis(data[[name]][rows, , drop = FALSE], theirs[, free])
    }
    own <- blocks[grepl(paste0("^s", prefix, "_(s|t2)"), names(blocks))]
    for (basis in data[grep(paste0("^Zs", prefix, "_[0-9]+_[0-9]+$"), names(data))]) {
      for (block in names(own)) {
        change <- change_of_basis(
          basis[rows, , drop = FALSE],
          theirs[, own[[block]], drop = FALSE],
          rotation = TRUE
        )
        if (!is.null(change)) break
      }
      if (is.null(change)) {
        unsupported("bayesd's smooths do not have brms's penalties.")
      }
      draws[, own[[block]]] <- draws[, own[[block]]] %*% change
      own[[block]] <- NULL
    }
  }
  draws
}

change_of_basis <- function(ours, theirs, rotation = FALSE) {
  change <- t(qr.coef(qr(ours, LAPACK = TRUE), as.matrix(theirs)))
  if (
    !rotation ||
      isTRUE(all.equal(tcrossprod(change), diag(ncol(change)), tolerance = 1e-5, check.attributes = FALSE))
  ) {
    change
  }
}

# The user's knots, and those that mgcv has drawn for a thin plate spline of very many distinct values.
knots_of <- function(fit) {
  knots <- as.list(attr(fit$data, "knots"))
  visit <- function(part) {
    if (inherits(part, "tprs.smooth") && nrow(part$Xu) < nrow(unique(fit$data[part$term]))) {
      knots[part$term] <<- lapply(seq_along(part$term), function(at) part$Xu[, at] + part$shift[at])
    } else if (is.list(part) && !is.data.frame(part)) {
      for (each in unclass(part)) {
        visit(each)
      }
    }
  }
  visit(fit$basis)
  knots
}
