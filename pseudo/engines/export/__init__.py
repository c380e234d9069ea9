"""Writes a program out as a Python module that a teacher could have written."""
