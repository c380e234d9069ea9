"""What the Python engine does to a program with loops or recursion, so that CPython has less to do in them.

No pass changes what a run prints, returns or draws, or where it stops at a fault.
"""
