"""The left side of a formula: the response, what is added to it, and its likelihood."""
