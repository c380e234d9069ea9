"""This package holds the helpers that lowered code calls.

An exported module gets a copy of each definition that it needs, so these files import only each other,
the standard library and (in `vectors` alone) NumPy, and their top-level names are unique across files.
The one exception is `Fault`, which is worded from the catalogue: see `engines/export/english.py`.
"""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

# `vectors` is last, so that NumPy is imported only for a name that the others lack.
MODULES = (
    "values",
    "links",
    "display",
    "numbers",
    "arrays",
    "containers",
    "tables",
    "priority_queues",
    "dynamic",
    "windows",
    "chance",
    "texts",
    "table_views",
    "subarray_views",
    "vectors",
)


def modules() -> Iterator[ModuleType]:
    return (import_module(f"{__name__}.{name}") for name in MODULES)


def find(name: str) -> object:
    return next(vars(module)[name] for module in modules() if name in vars(module))
