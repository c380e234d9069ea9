"""The ways to run, or write out, a lowered program."""
