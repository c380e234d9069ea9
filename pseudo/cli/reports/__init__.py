"""These modules show what a run gave, for `pseudo run`."""
