"""Values that are missing or measured with error, which are sampled with the parameters."""
