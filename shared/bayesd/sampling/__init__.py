"""From a planned model to its draws, with Stan."""
