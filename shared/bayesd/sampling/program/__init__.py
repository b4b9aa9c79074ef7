"""The Stan program, and a model as its data."""
