"""Conditional effects, smooths, and marginal means with their slopes and contrasts."""
