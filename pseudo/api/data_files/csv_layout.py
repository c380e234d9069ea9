"""Finds the table in a CSV file: its separator, and the rows that are left without titles and gaps."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pseudo.api.data_files.numerals import is_numeral
from pseudo.diagnostics import fault

_SEPARATORS = "\t;|,"
_ROWS_SAMPLED = 200
_MOST_TITLE_ROWS = 10
_TOTALS = ("total", "totals", "sum", "grand total", "合计", "总计")


class Row(NamedTuple):
    line: int
    cells: list[str]


def table_in(text: str, path: Path) -> tuple[list[Row], str]:
    """Returns rows of one length, and the separator."""
    stated = re.match(r'"?sep=(.)"?(?=[\r\n])', text)  # Excel reads this line.
    text = text[stated.end() :] if stated else text
    separator = stated[1] if stated else next((each for each in _SEPARATORS if _parts(text, each)), ",")
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error:
        raise fault("data.bad-quotes", path=path, line=reader.line_num) from None
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise fault("data.no-rows", path=path)
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    if separator == "," and width == 2:
        _refuse_bare_decimal_commas(rows, path)
    rows = rows[_title_count(rows, width) :]
    for line, cells in rows:
        if any(cells[width:]) or len(cells) < width:
            raise fault("data.uneven-row", path=path, line=line, count=len(cells), usual=width)
    if len(rows) > 2 and width > 1 and rows[-1].cells[0].lower().rstrip(":：") in _TOTALS:
        raise fault("data.row-of-totals", path=path, line=rows[-1].line)
    used = [column for column in range(width) if any(row.cells[column] for row in rows)]
    return [Row(line, [cells[column] for column in used]) for line, cells in rows], separator


def _parts(text: str, separator: str) -> bool:
    """Says whether this sign parts most of the first rows, titles aside."""
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        widths = [len(cells) for cells in islice(filter(any, reader), _ROWS_SAMPLED)]
    except csv.Error:
        return False
    parted = [width > 1 for width in widths]
    return True in parted and parted.index(True) <= _MOST_TITLE_ROWS and 2 * sum(parted) >= len(parted)


def _refuse_bare_decimal_commas(rows: list[Row], path: Path) -> None:
    """One column of prices such as `2,05` under a name looks like two columns under a title."""
    pairs = [row for row in rows if len(row.cells) == 2 and any(map(is_numeral, row.cells))]
    if not pairs or not all(re.fullmatch(r"-?\d+,\d+", ",".join(row.cells)) for row in pairs):
        return
    above = [row for row in rows if row.line < pairs[0].line]
    if above and len(above[-1].cells) == 2:
        return
    if any(len(row.cells) == 1 or re.match(r"0\d", row.cells[-1]) for row in rows):
        raise fault("data.one-column-or-two", path=path, line=pairs[0].line, text=",".join(pairs[0].cells))


def _title_count(rows: list[Row], width: int) -> int:
    """A title is never a row that could be data with a cell missing, unless a header or a gap follows it."""
    has_numbers = any(is_numeral(cell) for row in rows[-_ROWS_SAMPLED:] for cell in row.cells)
    count = 0
    for place, row in enumerate(rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]):
        first, below = row.cells[0], rows[place + 1]
        filled, is_set_apart = sum(map(bool, row.cells)), below.line > row.line + 1
        is_above_header = has_numbers and all(below.cells[1:width]) and len(below.cells) >= width
        is_above_header = is_above_header and not any(map(is_numeral, below.cells))
        if is_numeral(first) or not first:
            break
        if width == 1:
            is_title = (
                len(row.cells) > 1 or first[0] == "#" or (is_above_header and (is_set_apart or " " in first))
            )
        elif filled == 1:
            is_title = len(row.cells) == 1 or is_above_header or is_set_apart or " " in first
        else:
            is_title = first[0] == "#" and is_above_header
            is_title |= filled < width and (is_above_header or (is_set_apart and len(row.cells) != width))
            is_title |= len(row.cells) > width and is_above_header and any(row.cells[width:])
        if is_title:
            count = place + 1
        elif filled >= width:
            break
    return count
