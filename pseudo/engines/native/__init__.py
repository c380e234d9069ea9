"""The lowered program under Numba.

Only `machine` imports Numba, so the module for a program can be written, and looked up in the cache, without it.
"""
