"""Passes from the typed tree to the typed tree."""
