"""The right side of a formula: linear predictors and group terms."""
