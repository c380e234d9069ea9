"""Sets text in columns that line up in a terminal, whatever its script."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype
from rich.console import Console
from rich.text import Text

from pseudo.diagnostics import printable

STYLES = {
    Keyword: "bold blue",
    Operator.Word: "bold blue",
    Comment: "dim italic",
    String: "green",
    Number: "cyan",
    Name.Function: "magenta",
    Name.Builtin: "cyan",
}
GAP = "  "


def plain_text(text: str, style: str = "") -> Text:
    return Text(printable(text).replace("\u2028", " ").replace("\u2029", " ").expandtabs(4), style)


def highlighted(code: str, lexer: Lexer) -> list[Text]:
    """Makes a line of text for each line of `code`."""
    text = Text()
    for _, token, piece in lexer.get_tokens_unprocessed(plain_text(code).plain):
        text.append(
            piece, next((style for kind, style in STYLES.items() if is_token_subtype(token, kind)), None)
        )
    return list(text.split("\n", allow_blank=True))


@cache
def _measurer() -> Console:
    return Console()


def wrapped(cell: Text, width: int) -> list[Text]:
    """Later lines hang under the first."""
    if "\n" in cell.plain:
        return [line for part in cell.split("\n", allow_blank=True) for line in wrapped(part, width)]
    if cell.cell_len <= width:
        return [cell]
    spaces = len(cell.plain) - len(cell.plain.lstrip(" "))
    indent = min(spaces, width // 2)
    lines = cell[spaces:].wrap(_measurer(), max(2, width - indent - 1), overflow="fold")
    for line in lines:
        line.rstrip()
    return [Text(" " * (indent + 1 if place else indent)) + line for place, line in enumerate(lines)]


def fitted(rows: Sequence[Sequence[Text]], width: int, gap: int = len(GAP)) -> list[int]:
    """Chooses a width for each column. The widest give way first."""
    columns = zip(*rows, strict=True)
    widths = [
        max(line.cell_len for cell in column for line in (cell.split() if "\n" in cell.plain else [cell]))
        for column in columns
    ]
    room = width - gap * (len(widths) - 1)
    most = next((n for n in range(width, 5, -1) if sum(min(n, each) for each in widths) <= room), 6)
    return [min(most, each) for each in widths]


def laid_out(
    rows: Iterable[Sequence[Text]], widths: Sequence[int], numeric: int = 0, gap: str = GAP
) -> Iterator[Text]:
    """The first `numeric` columns are aligned to the right."""
    for row in rows:
        cells = [wrapped(cell, width) for cell, width in zip(row, widths, strict=True)]
        for parts in zip_longest(*cells, fillvalue=Text()):
            line = Text()
            for place, (part, width) in enumerate(zip(parts, widths, strict=True)):
                padding = " " * (width - part.cell_len)
                if place:
                    line.append(gap, "dim" if gap.strip() else None)
                if place < numeric:
                    line.append(padding).append_text(part)
                else:
                    line.append_text(part).append(padding)
            line.rstrip()
            yield line
