"""A file of saved results is one JSON object, which names its format and has each result as tagged JSON."""

from __future__ import annotations

import json
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pseudo.api.data_files.contents import MOST_BYTES, Contents
from pseudo.api.data_files.tagged_json import Encoder, NotData, TooLarge, decoded
from pseudo.api.writing import write_file
from pseudo.catalogue import listed
from pseudo.diagnostics import Diagnostic, PseudoWarning, fault
from pseudo.engines.handing_back import Converter

if TYPE_CHECKING:
    from pseudo.api.result import Result

FORMAT, VERSION = "pseudo results", 1
_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"format"\s*:\s*"pseudo results"')
# A file with one of these endings would be taken for something else.
_OTHER_ENDINGS = (".csv", ".npy", ".npz", ".pseudo", ".png", ".svg", ".pdf")


def opens_as_results(data: bytes) -> bool:
    return bool(_OPENING.match(data))


def check_destination(path: Path) -> None:
    """Call it before long work, so that a wrong name costs nothing. Only saved results are written over."""
    if path.is_dir() or not path.parent.is_dir():
        raise fault("data.cannot-save", path=path)
    if path.suffix.lower() in _OTHER_ENDINGS:
        raise fault("data.wrong-ending", path=path, better=path.with_suffix(".json"))
    if path.is_file():
        with path.open("rb") as file:
            opening = file.read(200)
        if opening and not opens_as_results(opening):
            raise fault("data.would-be-lost", path=path)


def save(result: Result, path: Path) -> None:
    check_destination(path)
    try:
        data, left_out = result.handing_back.spend(lambda: _document(result))
    except TooLarge:
        raise fault("data.too-large-to-save", path=path, most=MOST_BYTES // 10**6) from None
    if len(left_out) == len(result):
        raise fault("data.nothing-to-save", path=path)
    write_file(path, data)
    if left_out:
        notice = Diagnostic("data.left-out", severity="warning", path=path, names=listed(left_out))
        warnings.warn(PseudoWarning(notice), stacklevel=3)


def _document(result: Result) -> tuple[bytes, list[str]]:
    encoder = Encoder(Converter(result.dense_tables), MOST_BYTES // 2)  # An entry takes two bytes or more.
    results, left_out = {}, []
    for name, value in result.raw.items():
        try:
            results[name] = encoder.encoded(value, result.kinds[name])
        except NotData:
            left_out.append(name)
    # Nothing that changes from run to run is written, so the same run makes the same file.
    seed = result.seed if result.is_random else None
    document = {"format": FORMAT, "version": VERSION, "seed": seed, "left_out": left_out, "results": results}
    data = json.dumps(document, allow_nan=False, separators=(",", ":")).encode() + b"\n"
    if len(data) > MOST_BYTES:
        raise TooLarge
    return data, left_out


def contents_of(document: dict[str, Any], path: Path) -> Contents:
    """A file may have been damaged or edited, so nothing in one is taken on trust."""
    match document:
        case {"version": int(version)} if version > VERSION:
            raise fault("data.later-release", path=path)
        case {"version": 1, "results": dict(results), "left_out": list(left_out)}:
            try:
                parts = {name: decoded(saved) for name, saved in results.items()}
            except ValueError:
                raise fault("data.damaged", path=path) from None
            return Contents(parts, left_out=tuple(map(str, left_out)))
    raise fault("data.damaged", path=path)
