"""Sutton & Barto's experiments. `catalogue` declares them, `making` runs one, and `shapes` lays it out."""
