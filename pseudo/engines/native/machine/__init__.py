"""What the generated module calls: primitives that emit LLVM where they stand, and a few compiled helpers.

A primitive adds next to nothing to Numba's compile time, and its checks cost a compare and a branch.
"""

from typing import Any

from numba.core.errors import NumbaError

from pseudo.engines.native.machine import (
    arithmetic,
    arrays,
    boxes,
    channel,
    helpers,
    procedures,
    records,
    tables,
)
from pseudo.engines.native.machine.code import EXPORTS

__all__ = [
    "CannotCompile",
    "arithmetic",
    "arrays",
    "boxes",
    "channel",
    "helpers",
    "procedures",
    "records",
    "tables",
]

CannotCompile = (NumbaError, SyntaxError, RecursionError)


def namespace() -> dict[str, Any]:
    """The globals of a generated module. The program's own names never start with an underscore."""
    return {f"_{name}": value for name, value in EXPORTS.items()} | {
        "_type": lambda text: eval(text, dict(EXPORTS))
    }
