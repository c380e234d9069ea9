"""Writes a typed program as LLVM text.

`values`, `module` and `code` know LLVM, and nothing of programs. `subset` writes the runtime's functions and
the library's templates through them. The other modules do the same for the typed tree, from `program` down.
"""
