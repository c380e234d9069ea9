"""The ways in which `pseudo run` shows what a run gave."""
