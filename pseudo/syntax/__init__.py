"""Turns text into a syntax tree, and a tree back into text."""
