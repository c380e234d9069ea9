"""Writes back what a procedure has changed in its copy of a subarray, a column or a block of a matrix."""

from pseudo.building.builder import TreeBuilder
from pseudo.core import tree
from pseudo.core.build import assign, clone, literal, temporary
from pseudo.core.kinds import INTEGER, Container, is_table
from pseudo.core.queries import is_cross_section
from pseudo.transforms.hoisting import Hoister
from pseudo.transforms.rewriting import local


def hold_subscripts(hoister: Hoister, part: tree.Expression, out: tree.Block) -> None:
    """Settles where a cross-section lies, so that the call cannot move it."""
    if is_cross_section(part):
        for operand in part.operands:
            hold_subscripts(hoister, operand, out)
    elif isinstance(part, tree.Entry | tree.Slice):
        container = part.operands[0]
        if isinstance(container, tree.Entry | tree.Slice) or is_cross_section(container):
            hold_subscripts(hoister, container, out)
        elif not local(container):
            part.operands[0] = hoister.hold(hoister.value(container, out), out, "matrix")
        part.operands[1:] = [
            hoister.hold(hoister.value(each, out), out, "index") for each in part.operands[1:]
        ]


def write_back(
    build: TreeBuilder, part: tree.Expression, before: tree.Expression, after: tree.Expression
) -> tree.Block:
    """Writes the lines that pass changes on. `before` and `after` copy `part` at each end of the call."""
    if isinstance(part, tree.Reduce):
        return _write_rows(build, part, before, after)
    span, (array, *ends) = part.span, map(clone, part.operands)
    start = ends[0] if ends else literal(span, 0)
    if ends and not is_table(array.kind):
        start = build.operate(span, "-", start, build.first_index(clone(array)))
    return [tree.Evaluate(span, build.operate(span, "write back", array, start, before, after))]


def _write_rows(build: TreeBuilder, part: tree.Reduce, *copies: tree.Expression) -> tree.Block:
    span, (rows, section) = part.span, map(clone, part.operands)
    place = temporary(span, "place", INTEGER)

    def share_of_row(copy: tree.Expression) -> tree.Expression:
        assert isinstance(copy.kind, Container)
        if isinstance(section, tree.Entry):
            return tree.Slice(span, Container(copy.kind.store, 1), [clone(copy), clone(place), clone(place)])
        return tree.Entry(span, copy.kind.element, [clone(copy), clone(place)])

    body = write_back(build, section, *map(share_of_row, copies))
    body.append(assign(place, build.plus(clone(place), 1)))
    row = tree.Read(span, part.index.kind, [], part.index)
    return [assign(place, build.first_index(clone(copies[0]))), tree.For(span, body, row, rows)]
