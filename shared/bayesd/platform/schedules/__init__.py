"""Saved analyses: when they run, and what changed from run to run."""
