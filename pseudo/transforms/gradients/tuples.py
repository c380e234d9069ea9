"""Gives each item of an active tuple a variable of its own, since adjoints are only numbers and arrays."""

from pseudo.core import tree
from pseudo.core.build import temporary
from pseudo.core.kinds import TupleKind
from pseudo.core.program import Variable
from pseudo.transforms.rewriting import rebound, rebuilt, substituted


def with_items_apart(block: tree.Block, candidates: set[Variable]) -> tree.Block:
    packs: dict[Variable, tree.Expression] = {}
    for variable in rebound(block):
        if variable in candidates and isinstance(variable.kind, TupleKind):
            span, kinds = block[0].span, enumerate(variable.kind.items, 1)
            items = (temporary(span, f"{variable.name}_{place}", kind) for place, kind in kinds)
            packs[variable] = tree.Pack(span, variable.kind, list(items))
    return [rebuilt(statement, lambda part: substituted(part, packs)) for statement in block]
