"""Every operator and built-in, each declared once."""

from pseudo.library import (
    chance,
    containers,
    mathematics,
    operators,
    priority_queues,
    sequences,
    texts,
    vectors,
)
from pseudo.library.declaration import Builtin

FAMILIES: dict[str, list[Builtin]] = {
    "Mathematics": mathematics.BUILTINS,
    "Arrays, sets, tables and strings": containers.BUILTINS,
    "Lists": sequences.BUILTINS,
    "Priority queues": priority_queues.BUILTINS,
    "Text and input": texts.BUILTINS,
    "Vectors and matrices": vectors.BUILTINS,
    "Chance": chance.BUILTINS,
}

BUILTINS = {name: builtin for family in FAMILIES.values() for builtin in family for name in builtin.names}
# A program cannot name these: it writes a sign, or the compiler brings them in.
OPERATORS = {
    name: operator for operator in (*operators.OPERATORS, *texts.OPERATORS) for name in operator.names
}
