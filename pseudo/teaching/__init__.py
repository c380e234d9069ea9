"""Lessons, traces, notebooks and typesetting."""
