"""Sets a long table as `columns` does, but with no styles. Rich then need see only the unusual cells."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from pseudo.teaching.columns import GAP, fitted, plain_text, wrapped


def _is_simple(cell: str) -> bool:
    """Says whether each character takes one column of a terminal, as it stands."""
    return cell.isascii() and cell.isprintable()


class _Column:
    """Works on each distinct cell once, since most of a long table's are repeats."""

    def __init__(self, cells: Sequence[str], spell: Callable[[str], str]) -> None:
        self.cells = cells
        self._shown = {
            cell: cell if _is_simple(cell) else plain_text(spell(cell)).plain for cell in set(cells)
        }

    def widest(self) -> Text:
        lines = (line for shown in self._shown.values() for line in shown.split("\n"))
        return Text(" " * max(len(line) if line.isascii() else cell_len(line) for line in lines))

    def padded(self, width: int, is_numeric: bool) -> list[str]:
        """Gives each cell at the column's width. One that takes several lines has line feeds between them."""
        pad = str.rjust if is_numeric else str.ljust

        def fit(shown: str) -> str:
            if len(shown) <= width and _is_simple(shown):
                return pad(shown, width)
            lines = wrapped(Text(shown), width)
            return "\n".join(pad(line.plain, width + len(line) - line.cell_len) for line in lines)

        made = {cell: fit(shown) for cell, shown in self._shown.items()}
        return list(map(made.__getitem__, self.cells))


def plain_table(
    rows: Sequence[Sequence[str]], width: int, numeric: int, spell: Callable[[str], str]
) -> Iterator[str]:
    """The first row holds the headings, and is underlined. The first `numeric` columns align to the right."""
    columns = [_Column(cells, spell) for cells in zip(*rows, strict=True)]
    widths = fitted([[column.widest() for column in columns]], width)
    padded = [column.padded(widths[place], place < numeric) for place, column in enumerate(columns)]
    for number, row in enumerate(zip(*padded, strict=True)):
        if "\n" not in (line := GAP.join(row)):
            yield line.rstrip()
        else:
            for parts in zip_longest(*(cell.split("\n") for cell in row), fillvalue=""):
                yield GAP.join(part or " " * size for part, size in zip(parts, widths, strict=True)).rstrip()
        if number == 0:
            yield GAP.join("─" * size for size in widths)
