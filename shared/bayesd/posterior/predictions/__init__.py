"""Predictions for the rows of a fit, for new rows and for grids."""
