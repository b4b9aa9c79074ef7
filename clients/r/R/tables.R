# Tables to and from the service, in its format `binary`: a line of JSON, and then each column's doubles.

read_binary <- function(response) {
  connection <- rawConnection(response$content)
  on.exit(close(connection))
  head <- jsonlite::parse_json(readLines(connection, n = 1, encoding = "UTF-8"), simplifyVector = TRUE)
  values <- readBin(connection, "double", head$rows * length(head$columns), endian = "little")
  dim(values) <- c(head$rows, length(head$columns))
  colnames(values) <- head$columns
  values
}

write_binary <- function(columns, file) {
  columns <- lapply(columns, function(values) if (is.character(values)) factor(values) else values)
  head <- list(
    rows = length(columns[[1]]),
    columns = I(names(columns)),
    logical = I(names(Filter(is.logical, columns)))
  )
  head$factors <- if (length(factors <- Filter(is.factor, columns))) lapply(factors, factor_head)
  connection <- file(file, "wb")
  on.exit(close(connection))
  writeBin(charToRaw(paste0(to_json(head), "\n")), connection)
  for (values in columns) {
    writeBin(as.numeric(values), connection, endian = "little")
  }
}

factor_head <- function(values) {
  # The service takes a blank label for a missing value. Parentheses leave no trace in a coefficient's name.
  labels <- sub("^\\s*$", "()", paste(levels(values)))
  head <- list(levels = I(labels), ordered = is.ordered(values))
  if (is.matrix(contrasts <- attr(values, "contrasts"))) {
    names <- colnames(contrasts) %||% seq_len(ncol(contrasts))
    head$contrasts <- stats::setNames(lapply(seq_along(names), function(at) unname(contrasts[, at])), names)
  }
  head
}

# The id of a data set that holds these columns. It is named for its content, and so is uploaded once.
store <- function(service, columns) {
  file <- tempfile()
  on.exit(unlink(file))
  write_binary(columns, file)
  name <- paste0("r-", tools::md5sum(file))
  stored <- function(...) answer(service, "GET", paste0("/v1/datasets/", name))$id
  upload <- function(...) {
    bytes <- readBin(file, "raw", file.size(file))
    answer(service, "POST", "/v1/datasets", bytes, list(filename = "data.bin", name = name))$id
  }
  tryCatch(stored(), bayesd_not_found = function(error) tryCatch(upload(), bayesd_name_taken = stored))
}
