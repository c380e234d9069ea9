"""Sweeps over a program's inputs, and the book's figures as sweeps."""
