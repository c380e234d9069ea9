"""These are the ways to run, or write out, a lowered program."""
