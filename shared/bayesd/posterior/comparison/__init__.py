"""How well fits predict: LOO, WAIC and cross-validation."""
