"""Reads CSV files and lines of text. A fault in one column stops only an input that takes that column."""

import json
import re
from pathlib import Path
from typing import Any

from pseudo.api.data_files.contents import WHOLE, Contents
from pseudo.api.data_files.csv_layout import Row, table_in
from pseudo.api.data_files.numerals import MARKS, Mark, is_numeral, marks_shown, number_in
from pseudo.diagnostics import PseudoError, fault

MOST_TEXT_BYTES = 20_000_000
BELOW_HEADER = "2.."
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]+)?")
_TRUTHS = {"true": True, "false": False}
_STANDS_FOR_NOTHING = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none")

Cell = tuple[int, str]  # Its line, and its text.


def _text(data: bytes, path: Path) -> str:
    if len(data) > MOST_TEXT_BYTES:
        raise fault("data.too-large", path=path, most=MOST_TEXT_BYTES // 10**6)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise fault("data.not-unicode", path=path, line=data.count(b"\n", 0, error.start) + 1) from None


def lines(data: bytes, path: Path) -> Contents:
    """Gives numbers if every line that is not blank has one, and otherwise the lines as they are."""
    text = _text(data, path).rstrip("\r\n")
    texts = re.split(r"\r\n|\r|\n", text) if text else []
    cells = [(line, each.strip()) for line, each in enumerate(texts, 1) if each.strip()]
    are_numbers = cells and all(is_numeral(each) for _, each in cells)
    return Contents({}, True, _column(cells, set(), False, path) if are_numbers else texts)


def table(data: bytes, path: Path) -> Contents:
    rows, separator = table_in(_text(data, path), path)
    has_header = _has_header(rows)
    cells = {cell for row in rows for cell in row.cells}
    may_have_commas = separator == ";" or any("," in cell for cell in cells)
    marks = marks_shown(cells) if may_have_commas else set()
    faults: dict[str | None, PseudoError] = {}

    def columns_of(body: list[Row]) -> list[list[Any] | PseudoError]:
        columns: list[list[Any] | PseudoError] = []
        for place in range(len(rows[0].cells)):
            try:
                columns.append(
                    _column([(row.line, row.cells[place]) for row in body], marks, separator == ";", path)
                )
            except PseudoError as error:
                columns.append(error)
        return columns

    def value_of(name: str, columns: list[list[Any] | PseudoError], is_flat: bool = False) -> Any:
        if error := next((each for each in columns if isinstance(each, PseudoError)), None):
            faults[name] = error
            return None
        return _as_rows([each for each in columns if isinstance(each, list)], is_flat)

    parts: dict[str, Any] = {}
    below = columns_of(rows[1:]) if has_header is not False else []
    for name, column in zip(rows[0].cells, below, strict=False):
        if rows[0].cells.count(name) > 1:
            column = fault("data.column-twice", path=path, name=name)
        parts |= {name: value_of(name, [column])} if name else {}
    whole = value_of(WHOLE, below) if has_header else value_of(WHOLE, columns_of(rows), len(rows) == 1)
    if has_header is None:
        parts[BELOW_HEADER] = value_of(BELOW_HEADER, below)
        faults[None] = fault("data.header-or-data", path=path, line=rows[0].line, column=rows[0].cells[-1])
    return Contents(parts, True, whole, faults=faults)


def _has_header(rows: list[Row]) -> bool | None:
    """None where the first row could be either."""
    first, body = rows[0].cells, rows[1:]
    if not body:
        return False if any(map(_is_value, first)) else None
    numeric = [
        place
        for place in range(len(first))
        if 2 * sum(_is_value(row.cells[place]) for row in body[:50]) >= len(body[:50])
    ]
    tops = [first[place] for place in numeric]
    names = [top for top in tops if not _is_value(top) and top.lower() not in _STANDS_FOR_NOTHING]
    if names:
        return None if any(map(_is_value, first)) else True
    years = [int(top) for top in tops if re.fullmatch(r"(19|20)\d\d", top)]
    are_years = len(years) == len(tops) > 1 and years == list(range(years[0], years[0] + len(years)))
    # A table of data has no empty corner.
    return None if not any(map(_is_value, first)) or are_years or not first[0] else False


def _is_value(cell: str) -> bool:
    return is_numeral(cell) or cell.lower() in _TRUTHS


def _column(cells: list[Cell], file_marks: set[Mark], has_semicolons: bool, path: Path) -> list[Any]:
    texts = [text for _, text in cells]
    if not has_semicolons and "," not in file_marks and all(map(_PLAIN_NUMBER.fullmatch, texts)):
        return [float(text) if "." in text else int(text) for text in texts]  # This is several times quicker.
    distinct = set(texts)
    if all(text.lower() in _TRUTHS for text in distinct):
        return [_TRUTHS[text.lower()] for text in texts]
    numerals = set(filter(is_numeral, distinct))
    filled = sum(text.lower() not in _STANDS_FOR_NOTHING for text in texts)
    # A code such as 007 would lose its zeros.
    is_code = any(re.fullmatch(r"0\d+", text) for text in numerals)
    if is_code or not numerals or 2 * sum(text in numerals for text in texts) < filled:
        return texts
    marks = marks_shown(numerals) or file_marks
    numbers = {text: number_in(text, "," if marks == {","} else ".") for text in numerals}
    for line, text in cells:
        if text not in numerals:
            raise fault("data.not-a-number" if text else "data.empty-cell", path=path, line=line, text=text)
        if numbers[text] is None:
            raise fault("data.two-decimal-marks", path=path, line=line, text=text)
        may_differ = len(marks) != 1 and ("," in text or (has_semicolons and "." in text))
        if may_differ and len({number_in(text, mark) for mark in MARKS} - {None}) > 1:
            raise fault("data.decimals-or-thousands", path=path, line=line, text=text)
    return [numbers[text] for text in texts]


def _as_rows(columns: list[list[Any]], is_flat: bool) -> list[Any]:
    """A row that mixes numbers with strings is a tuple, so that each item keeps its own kind."""
    if len(columns) == 1:
        return columns[0]
    if is_flat:
        return [value for (value,) in columns]
    sorts = {float if type(column[0]) is int else type(column[0]) for column in columns if column}
    rows = zip(*columns, strict=True)
    return list(rows) if len(sorts) > 1 else list(map(list, rows))
