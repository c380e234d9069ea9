"""Runs the lowered program under Numba.

Only `machine` imports Numba, so a program's module can be written, and looked up in the cache, without it.
"""
