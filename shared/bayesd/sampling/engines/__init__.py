"""What samples a Stan program: an engine takes its text, data and tuning, and knows no formula."""
