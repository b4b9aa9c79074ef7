# A spline's basis is fixed only up to a rotation, and mgcv's depends on rounding. So the service's
# coefficients are turned into brms's basis, which leaves each curve and each penalty as it was.

in_brms_bases <- function(service, fit, draws) {
  if (!any(startsWith(colnames(draws), "sds_"))) {
    return(draws)
  }
  theirs <- numbers_of(service, fit, "smooth-bases")
  data <- brms::standata(fit, internal = TRUE)
  rows <- attr(data, "old_order") %||% seq_len(nrow(theirs))
  change_of_basis <- function(ours, names) {
    t(qr.coef(qr(ours[rows, , drop = FALSE], LAPACK = TRUE), theirs[, names, drop = FALSE]))
  }
  stems <- sub("\\[.*", "", colnames(theirs))
  blocks <- split(colnames(theirs), factor(stems, unique(stems)))
  # With knots that lie symmetrically, rounding also decides among a few scales of mgcv's penalty.
  slack <- if (any(vapply(thin_plates(fit$basis), has_symmetric_knots, NA))) log(1.5) else 1e-5
  for (prefix in sub("^Xs", "", grep("^Xs(_|$)", names(data), value = TRUE))) {
    if (ncol(basis <- data[[paste0("Xs", prefix)]])) {
      free <- paste0("bs", prefix, "_", colnames(basis))
      draws[, free] <- draws[, free, drop = FALSE] %*% change_of_basis(basis, free)
    }
    left <- blocks[grepl(paste0("^s", prefix, "_(s|t2)"), names(blocks))]
    for (basis in data[grep(paste0("^Zs", prefix, "_[0-9]+_[0-9]+$"), names(data))]) {
      at <- Position(function(block) is_rotation(change_of_basis(basis, block), slack), left)
      if (is.na(at)) {
        unsupported("bayesd's smooths do not have brms's penalties.")
      }
      draws[, left[[at]]] <- draws[, left[[at]], drop = FALSE] %*% change_of_basis(basis, left[[at]])
      left[[at]] <- NULL
    }
  }
  draws
}

# But for a factor, whose logarithm is within `slack` of zero.
is_rotation <- function(change, slack) {
  stretches <- log(svd(change, 0, 0)$d)
  nrow(change) == ncol(change) && isTRUE(diff(range(stretches)) < 1e-5 && abs(stretches[1]) < slack)
}

# mgcv's objects, from any depth of a fit's `basis`.
thin_plates <- function(part) {
  if (inherits(part, "tprs.smooth")) {
    list(part)
  } else if (is.list(part)) {
    do.call(c, lapply(unname(unclass(part)), thin_plates))
  }
}

has_symmetric_knots <- function(smooth) {
  gaps <- diff(sort(smooth$Xu[, 1]))
  isTRUE(all.equal(gaps, rev(gaps)))
}

# The user's knots, and those that mgcv has drawn for a thin plate spline of very many distinct values.
knots_of <- function(fit) {
  knots <- as.list(attr(fit$data, "knots"))
  for (smooth in thin_plates(fit$basis)) {
    if (nrow(smooth$Xu) < nrow(unique(fit$data[smooth$term]))) {
      knots[smooth$term] <- lapply(seq_along(smooth$term), function(at) smooth$Xu[, at] + smooth$shift[at])
    }
  }
  knots
}
