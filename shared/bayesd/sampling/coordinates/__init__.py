"""The change of variables between a model's parameters and the standard normal z that is sampled."""
