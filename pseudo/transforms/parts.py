"""A *part* is a subarray, a column, a block of a matrix, or a table that is taken as an array.

A procedure is given a copy of a part, so the passes must know what it was copied from.
"""

from typing import NamedTuple

from pseudo.core import tree
from pseudo.core.kinds import ANY, Container, Kind, levels
from pseudo.core.queries import is_cross_section


class Subscript(NamedTuple):
    """This is one dimension of `M[i, 2…5, ·]`. Its `ends` are an index, two bounds, or nothing for `·`."""

    ends: list[tree.Expression]
    indexed: Kind


def is_part(value: tree.Expression) -> bool:
    """Says whether it is one. A part of a string does not count, since nothing can change it."""
    has_source = isinstance(value, tree.Slice) or copies_rows(value)
    return has_source and (isinstance(value.kind, Container) or value.kind is ANY)


def is_table_as_array(value: tree.Expression) -> bool:
    return tree.is_operation(value, "as array")


def copies_rows(value: tree.Expression) -> bool:
    """Says whether it is a part whose rows are copies too. A subarray of a matrix shares its rows."""
    return is_cross_section(value) or is_table_as_array(value)


def is_whole_row(value: tree.Expression) -> bool:
    """Says whether it is written as `M[i, ·]`, which a procedure that writes is given as the row itself."""
    return isinstance(value, tree.Slice) and len(value.operands) == 1


def source_of(value: tree.Expression) -> tree.Expression:
    """Returns the array or table that a part is taken from. Any other value is its own source."""
    while is_part(value):
        value = value.operands[0]
    return value


def holder_of_entries(part: tree.Expression) -> Kind:
    """Returns the kind of the containers that the part's entries came from, such as a column's rows."""
    return part.operands[0].kind if is_table_as_array(part) else subscripts_of(part)[1][-1].indexed


def copied_levels(part: tree.Expression) -> list[Container]:
    """Returns the kinds of the arrays made for a part: itself, and any rows that it does not share."""
    if is_table_as_array(part):
        table = holder_of_entries(part)
        shared = levels(table.element) if isinstance(table, Container) else []
        return levels(part.kind)[: len(levels(part.kind)) - len(shared)]
    return levels(part.kind)[: sum(len(each.ends) != 1 for each in subscripts_of(part)[1])]


def subscripts_of(value: tree.Expression) -> tuple[tree.Expression, list[Subscript]]:
    """Takes `M[i, 2…5]` apart into M and its subscripts. A subarray of a subarray stops at the inner one."""
    if is_cross_section(value):
        (array, outer), (_, inner) = map(subscripts_of, value.operands)
        return array, outer + inner
    if not isinstance(value, tree.Entry | tree.Slice):
        return value, []
    container, *given = value.operands
    array, outer = (container, []) if is_part(container) else subscripts_of(container)
    each_ends = [given] if isinstance(value, tree.Slice) else [[index] for index in given]
    return array, outer + [Subscript(ends, container.kind) for ends in each_ends]
