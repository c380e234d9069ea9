"""Runs textbook pseudocode."""
