"""Rewrites a program with loops or recursion for the Python engine, so that CPython has less to do.

No pass changes what a run prints, returns or draws, or where it stops at a fault.
"""
