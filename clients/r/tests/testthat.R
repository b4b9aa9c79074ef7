library(testthat)
library(bayesd)

test_check("bayesd")
