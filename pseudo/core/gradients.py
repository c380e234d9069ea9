"""The nodes for `∇`, which last from analysis until the pass that differentiates."""

from pseudo.core import tree
from pseudo.core.kinds import Kind, Trait, is_number, levels, scalar_of
from pseudo.core.program import Variable


@tree.node
class Gradient(tree.Expression):
    """Operands: the point, and a number in which `variable` stands for it. No engine ever sees one."""

    variable: Variable
    is_named: bool


class Unsettled(tree.Expression):
    """A ∇ in a procedure that nothing calls, so that the kinds of its arguments are not known."""


def is_differentiable(kind: Kind) -> bool:
    """Whether this is a number, or a rectangle of numbers whose first indices are known."""
    arrays = levels(kind)
    is_ragged = len(arrays) > 2 and any(array.has(Trait.RAGGED) for array in arrays[:-1])
    return is_number(scalar_of(kind)) and not is_ragged and all(array.first is not None for array in arrays)
