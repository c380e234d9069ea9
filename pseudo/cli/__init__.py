"""Reads arguments and writes to the terminal. Nothing below this package prints."""
