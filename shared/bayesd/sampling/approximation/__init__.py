"""Finding, in NumPy, the numbers of the change of variables."""
