"""Replaces each use of a phrase by what it stands for, so that no later stage knows of phrases."""
