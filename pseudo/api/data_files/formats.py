"""Reads a data file. A format is a function from the file's bytes to its `Contents`, listed in `READERS`."""

import io
import json
import re
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

from pseudo.api.data_files import saved_results, text_files
from pseudo.api.data_files.contents import MOST_BYTES, Contents
from pseudo.api.data_files.tagged_json import JSON_SCALARS, NOT_FINITE
from pseudo.catalogue import listed
from pseudo.diagnostics import fault
from pseudo.engines.boundary import MOST_NESTING, types_in

_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]++', re.DOTALL)
# A saved table takes three levels of JSON for each of its own.
_MOST_JSON_LEVELS = 4 * MOST_NESTING


def bytes_of(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise fault("data.not-a-file" if path.exists() else "data.no-file", path=path)
        if path.stat().st_size > MOST_BYTES:
            raise fault("data.too-large", path=path, most=MOST_BYTES // 10**6)
        return path.read_bytes()
    except OSError as error:
        raise fault("commands.file-fault", path=str(path), reason=error.strerror) from None


def contents_of(data: bytes, path: Path) -> Contents:
    """Saved results may go by any name. Any other file is known by its ending."""
    if data.startswith(b'{"format":"pseudo sweep"'):
        raise fault("data.is-a-sweep", path=path)
    if not (reader := _json if saved_results.opens_as_results(data) else READERS.get(path.suffix.lower())):
        raise fault("data.unknown-format", path=path, endings=listed(READERS))
    return reader(data, path)


def _json(data: bytes, path: Path) -> Contents:
    try:
        _check_nesting(text := data.decode(json.detect_encoding(data)))
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise fault("data.not-json", path=path, line=error.lineno, column=error.colno) from None
    except ValueError as error:
        raise fault("data.unreadable", path=path, reason=str(error)) from None
    if isinstance(document, dict) and document.get("format") == saved_results.FORMAT:
        return saved_results.contents_of(document, path)
    whole = _with_reals(document)
    return Contents(whole if isinstance(whole, dict) else {}, True, whole)


def _check_nesting(text: str) -> None:
    """Inputs are read with a high limit on recursion, under which Python's reader would crash the process."""
    depths = accumulate(1 if sign in "[{" else -1 for sign in _ALL_BUT_BRACKETS.sub("", text))
    if any(depth > _MOST_JSON_LEVELS for depth in depths):
        raise fault("inputs.too-deep", most=MOST_NESTING)


def _with_reals(value: Any, depth: int = 0) -> Any:
    """`--json` writes ∞ and NaN as strings. Among other strings, the same words stay words."""
    if not isinstance(value, list | dict):
        return value
    if depth > MOST_NESTING:
        raise fault("inputs.too-deep", most=MOST_NESTING)
    entries = list(value.values()) if isinstance(value, dict) else value
    if types_in(entries) <= JSON_SCALARS - {str}:
        return value
    if all(entry in NOT_FINITE for entry in entries if type(entry) is str):
        entries = [NOT_FINITE[entry] if type(entry) is str else entry for entry in entries]
    entries = [_with_reals(entry, depth + 1) for entry in entries]
    return dict(zip(value, entries, strict=True)) if isinstance(value, dict) else entries


def _numpy(data: bytes, path: Path) -> Contents:
    import numpy as np

    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # A damaged header raises whatever Python's own tokenizer does.
        raise fault("data.unreadable", path=path, reason=str(error)) from None
    if array.dtype.kind not in "biufU":
        raise fault("data.foreign-entries", path=path, dtype=str(array.dtype))
    # A dimension of size 0 takes no bytes, however many rows it claims.
    if any(size > len(data) for size in array.shape):
        raise fault("data.damaged", path=path)
    return Contents({}, True, (array.astype(float) if array.dtype.kind == "f" else array).tolist())


READERS: dict[str, Callable[[bytes, Path], Contents]] = {
    ".json": _json,
    ".npy": _numpy,
    ".csv": text_files.table,
    ".tsv": text_files.table,
    ".txt": text_files.lines,
}
