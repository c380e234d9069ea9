"""RL algorithms as one would write them by hand, with the environment inlined. Nothing here imports pseudo.

Each makes the same draws as the shipped algorithm, and returns what it learned and how many steps it took.
"""
