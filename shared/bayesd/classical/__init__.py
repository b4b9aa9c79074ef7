"""Maximum likelihood for the models that R's lm, glm, lmer and glmer fit."""
