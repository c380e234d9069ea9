"""Lays out what is known of states that are pairs of integers, with a row and a column for each part."""

from collections.abc import Iterator, Mapping

from rich.cells import cell_len

from pseudo.cli.terminal import Row
from pseudo.teaching.line_breaks import padded

MOST_LINES = 30  # Of rows, or of columns.


def pair_table(title: str, cells: Mapping[tuple[int, int], str], width: int) -> Iterator[Row]:
    """The columns that do not fit the width go in a further block."""
    rows, columns = (sorted(set(parts)) for parts in zip(*cells, strict=True))
    margin = max(len(str(row)) for row in rows) + 2
    size = max(map(cell_len, [*cells.values(), *map(str, columns)])) + 1
    blocks = -(-len(columns) // max((width - margin) // size, 1))
    across = -(-len(columns) // blocks)
    yield [(title, "bold")]
    for start in range(0, len(columns), across):
        shown = columns[start : start + across]
        yield [(" " * margin + "".join(padded(str(column), size) for column in shown), "dim")]
        for row in rows:
            line = "".join(padded(cells.get((row, column), ""), size) for column in shown)
            yield [(padded(str(row), margin), "dim"), (line.rstrip(), "")]


def as_pairs(names: list[object]) -> list[tuple[int, int]]:
    """Returns the names if they are pairs of integers that fill much of a small table, and otherwise none."""
    pairs = [name for name in names if isinstance(name, tuple) and list(map(type, name)) == [int, int]]
    if not pairs or len(pairs) < len(names):
        return []
    rows, columns = (len(set(parts)) for parts in zip(*pairs, strict=True))
    return pairs if max(rows, columns) <= MOST_LINES and rows * columns <= 3 * len(pairs) else []
