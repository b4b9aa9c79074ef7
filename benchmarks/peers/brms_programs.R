# Writes brms's Stan program and data beside each job that is an argument.
source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), "brms_model.R"))

for (path in commandArgs(TRUE)) {
  try({
    arguments <- brm_arguments(jsonlite::read_json(path))
    data <- lapply(unclass(quietly(do.call(standata, arguments))), function(each) {
      if (is.null(dim(each))) as.vector(each) else if (length(dim(each)) == 1) I(as.vector(each)) else unclass(each)
    })
    jsonlite::write_json(data, file.path(dirname(path), "standata.json"), auto_unbox = TRUE, digits = NA)
    writeLines(quietly(do.call(stancode, arguments)), file.path(dirname(path), "program.stan"))
  })
}
