"""Saved results, and the other files that an input may be read from."""
