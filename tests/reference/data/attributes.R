# Saves simulated data frames with what R stores beside their values, and R's own design matrices for them.
# Run it in this directory.
library(haven)

d <- expand.grid(f = c("a", "b"), g = c("p", "q"), h = c("low", "mid", "high"), replicate = 1:2)
d$y <- 4 * (d$f == "b" & d$g == "q") + ((seq_len(nrow(d)) * 37) %% 11 - 5) / 100
for (name in c("by_name", "named", "fewer", "sas", "unknown")) d[[name]] <- d$h
contrasts(d$f) <- c(-.5, .5)
contrasts(d$g) <- contr.sum(2)
contrasts(d$h) <- contr.helmert(3)
contrasts(d$by_name) <- "contr.sum"
contrasts(d$named) <- cbind(first = c(-2, 1, 1), second = c(0, -1, 1))
contrasts(d$fewer, how.many = 1) <- c(-1, 0, 1)
contrasts(d$sas) <- "contr.SAS"
contrasts(d$unknown) <- "contr.equalprior"
d$day <- as.Date("2024-02-27") + rep(c(0, 1, 3, 10), each = 6)
d$moment <- as.POSIXct(format(d$day), tz = "Europe/Berlin")
d$answered <- addNA(factor(rep(c("yes", NA, "no"), 8)))
saveRDS(d, "design.rds")
formulas <- c("f * g", "h", "by_name", "named * f", "fewer", "sas", "factor(f)", "as.factor(f)", "0 + f + g",
              "relevel(g, 'q')", "day", "moment", "factor(day)", "answered")
designs <- lapply(setNames(nm = formulas), function(right) {
  as.list(as.data.frame(model.matrix(as.formula(paste("~", right)), d)))
})
jsonlite::write_json(designs, "designs.json", digits = NA)

survey <- data.frame(id = c(1, 2, NA, 0.1 + 0.2), whole = c(1L, NA, 3L, 4L))
survey$subject <- as.character(survey$id)
survey$item <- as.character(survey$whole)
survey$condition <- labelled_spss(c(2, 1, 9, 3), c(low = 1, mid = 2, high = 3, refused = 9), na_values = 9)
survey$age <- labelled_spss(c(31, -99, 45, -97), c(unknown = -99), na_range = c(-99, -90))
survey$trust <- labelled(c(1, 4, 9, 5), c(none = 1, full = 5, "Don't know" = 9))
survey$town <- labelled(c("b", "a", "a", "b"), c(Bonn = "b", Aachen = "a"))
survey$day <- as.Date(c("2024-01-31", NA, "1960-02-29", "2024-03-01"))
survey$moment <- as.POSIXct("2024-01-31 09:30:00.25", tz = "UTC") + c(0, 60, NA, 86400)
survey$slept <- hms::hms(hours = c(25, 1, NA, 7.5))
saveRDS(survey, "survey.rds")
write_sav(survey, "survey.sav")
write_dta(survey[c("day", "moment")], "survey.dta")

trials <- data.frame(x = 1:6, y = c(0, 1, 0, 1, 1, 0))
helper <- compiler::cmpfun(function(x) sapply(x, function(each) each + 1))
model <- glm(y ~ x, binomial, trials)
pdf(NULL)
dev.control("enable")
plot(trials)
drawn <- recordPlot()
panels <- lattice::xyplot(y ~ x, trials)
attached <- as.environment("package:stats")
for (number in 1:1500) assign(paste0("v", number), number)
save(list = c("helper", "model", "drawn", "panels", "attached", paste0("v", 1:1500), "trials"),
     file = "workspace.RData", compress = "xz")
