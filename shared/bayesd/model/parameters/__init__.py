"""A model's parameters under brms's names, with their priors."""
