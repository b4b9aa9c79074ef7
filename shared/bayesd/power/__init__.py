"""Power and design analysis: simulate a study, fit it and decide, many times."""
