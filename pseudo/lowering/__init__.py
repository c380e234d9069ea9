"""From the typed tree to Python's `ast`. Meaning is decided here, once, for every engine."""
