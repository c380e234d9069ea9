"""What the generated module calls: primitives that emit LLVM where they stand, and a few compiled helpers.

A primitive adds next to nothing to Numba's compile time, and its checks cost a compare and a branch.
"""

import pkgutil
from importlib import import_module
from typing import Any

from pseudo.engines.native.machine.code import EXPORTS


def namespace() -> dict[str, Any]:
    """The globals of a generated module. The program's own names never start with an underscore."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {f"_{name}": value for name, value in EXPORTS.items()} | {
        "_type": lambda text: eval(text, dict(EXPORTS))
    }
