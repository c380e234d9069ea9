"""Takes apart an assignment to several places, so that no tuple is made for it."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import clone
from pseudo.engines.optimiser.callees import is_steady
from pseudo.transforms.rewriting import (
    local,
    variables_in,
)


def one_target_each(block: tree.Block) -> Iterator[tree.Statement]:
    """Rewrites `a, b ← x, y` and `a ← b ← 0` as a line for each variable, where that comes to the same."""
    for statement in block:
        for inner in statement.blocks():
            inner[:] = one_target_each(inner)
        pairs = _pairs(statement) if isinstance(statement, tree.Assign) else []
        for target, value in pairs:
            yield tree.Assign(statement.span, [target], value, inlined=statement.inlined)
        if not pairs:
            yield statement


def _pairs(statement: tree.Assign) -> list[tuple[tree.Expression, tree.Expression]]:
    (target, *others), value = statement.targets, statement.value
    if others and isinstance(value, tree.Literal) and all(map(local, statement.targets)):
        return [(each, clone(value)) for each in statement.targets]
    if others or not (isinstance(target, tree.Pack) and isinstance(value, tree.Pack)):
        return []
    places, values = target.operands, value.operands
    if len(places) != len(values) or any(isinstance(place, tree.Pack | tree.Slice) for place in places):
        return []
    for count, place in enumerate(places, 1):
        later, variable = values[count:], local(place)
        if variable in variables_in(later):
            return []
        if not variable and not all(isinstance(each, tree.Literal) or is_steady(each) for each in later):
            return []
    return list(zip(places, values, strict=True))
