"""Reads the phrases that a file defines or brings in, and finds where its lines use them."""
