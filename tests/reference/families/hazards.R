# The splines of brms's baseline hazard on simulated times. Run here: Rscript hazards.R
suppressMessages(library(brms))
set.seed(21)
data <- data.frame(early = round(rexp(12), 2), late = round(5 + rexp(12), 2), tied = c(1, 2, rep(3, 8), 4, 9))
lefts <- c("early", "late | bhaz(df = 7)", "late | bhaz(df = 4, degree = 2, intercept = FALSE)", "tied | bhaz(df = 6)")
cases <- lapply(lefts, function(left) {
  made <- suppressWarnings(standata(as.formula(paste(left, "~ 1")), data, cox()))
  list(left = left, hazards = matrix(made$Zbhaz, 12), cumulative = matrix(made$Zcbhaz, 12))
})
jsonlite::write_json(list(data = data, cases = cases), "hazards.json", auto_unbox = TRUE, digits = 10, dataframe = "columns")
