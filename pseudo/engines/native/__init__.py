"""Runs a program as machine code.

`emitter` writes the typed tree as LLVM text, with the functions of `runtime` that it needs. `linker` turns
that into machine code, and is the only module that imports llvmlite. `run` takes Python's side of a run.
"""
