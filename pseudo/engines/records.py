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


def field_names(program: Program) -> frozenset[str]:
    parts = (part for function in program.functions for part in tree.expressions(function.body))
    return frozenset(field_name(part.name) for part in parts if isinstance(part, tree.Attribute))


@cache
def record_type(names: frozenset[str]) -> type:
    made = type("Record", (Record,), {"__reduce__": lambda self: (Record, (), vars(self))})
    model = made()
    for name in names:
        setattr(model, name, None)
    SCALARS[made] = OBJECT
    return made
