"""Turns the typed tree into Python's `ast`. Meaning is decided here, once, for every engine."""
