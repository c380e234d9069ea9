"""Timings of `pseudo`, each beside its baseline from the same run: `python -m benchmarks --help`."""
