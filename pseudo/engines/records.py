"""Makes a class for one program's objects.

CPython keeps an object's fields compactly only if it saw their names on the first objects of its class.
"""

from functools import cache

from pseudo.core import tree
from pseudo.core.kinds import OBJECT
from pseudo.core.program import Program
from pseudo.engines.boundary import SCALARS
from pseudo.lowering.names import field_name
from pseudo.runtime.values import Record


def record_type(program: Program) -> type:
    parts = (part for function in program.functions for part in tree.expressions(function.body))
    return _with_fields(frozenset(field_name(p.name) for p in parts if isinstance(p, tree.Attribute)))


@cache
def _with_fields(names: frozenset[str]) -> type:
    made = type("Record", (Record,), {"__reduce__": lambda self: (Record, (), vars(self))})
    model = made()
    for name in names:
        setattr(model, name, None)
    SCALARS[made] = OBJECT
    return made
