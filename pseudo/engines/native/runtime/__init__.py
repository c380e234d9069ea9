"""Holds the functions that machine code calls. Python never runs them: `emitter/subset.py` compiles them.

A function is compiled once for each set of layouts that it is called with. The library's templates call
these functions by name, so a built-in runs natively once the helpers in its Python template exist here.

The subset has assignments, `if`, `while`, `for`, `break`, `return` and `raise`, and no keyword arguments.

- A variable keeps the layout of its first value, and a function that of its first `return`.
- An `if` on layouts or constants is settled while compiling, and the arm that is not taken need not fit.
  So is a `for` or a generator over a tuple. `raise Mismatch` says that there is no code for these layouts.
- References are counted without being mentioned. `emitter/primitives.py` has the ways round that.
- Nothing is checked here but what the code says: integers wrap, and `a[k]` counts from 0 and trusts `k`. In
  a template, and in a helper that is shared with the Python engine, operators are checked as Python's are.
- `raise Fault(code)` halts the run because the program is wrong, and `raise Halt(reason)` at a limit.
"""

import math
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any

from pseudo.engines.native.runtime.marks import ALIASES
from pseudo.runtime import chance, numbers

_MODULES = (
    *("arithmetic", "arrays", "comparisons", "conversions", "counts", "draws", "heap", "inputs", "lists"),
    *("mathematics", "matrices", "rounding", "runs", "sets", "sorting", "statistics", "tables", "texts"),
    *("builders", "priority_queues"),
    *("numerals", "text_pieces", "vectors", "write_back"),
)
# The Python engine's own helpers serve wherever they lie within the subset.
_SHARED = (
    chance.poisson,
    chance.random_member,
    chance.random_place_of,
    chance.normal,
    chance.random_real,
    chance.sample,
    chance.shuffle,
    numbers.exp,
    numbers.sigmoid,
)


CONSTANTS = {"math": math}


@cache
def functions() -> dict[str, Any]:
    """Returns all that a template or the emitter may call, by name."""
    found: dict[str, Any] = {each.__name__: each for each in _SHARED}
    for module in (import_module(f"{__name__}.{name}") for name in _MODULES):
        for name, each in vars(module).items():
            if isinstance(each, FunctionType) and each.__module__ == module.__name__ and name[0] != "_":
                assert name not in found, name
                found[name] = each
    return found | ALIASES
