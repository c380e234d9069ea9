"""Runs programs over grids of inputs, and the book's figures as such sweeps."""
