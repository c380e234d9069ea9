"""Writes and reads the lines of a saved sweep.

A file may have been damaged or edited, so nothing in one is taken on trust.
"""

import base64
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pseudo.api.batch import Curve, Failure, Outcome
from pseudo.core.kinds import ANY, Container, Kind, is_array
from pseudo.experiments.tally import MOST_RUNS

# Past this, an index cannot be placed on a plot's axis.
_LARGEST_INDEX = 2**53


class Piece(NamedTuple):
    """Holds the outcomes of some cells in a row."""

    first: int
    outcomes: Sequence[Outcome]


def as_line(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def json_in(line: bytes) -> Any:
    """Returns None for a line that is not JSON."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def line_of(piece: Piece) -> bytes:
    return as_line({"first": piece.first, "runs": [_encoded(each) for each in piece.outcomes]})


def _encoded(outcome: Outcome) -> Any:
    if isinstance(outcome, Failure):
        saved = {"place": outcome.place, "message": outcome.message}
        return {**saved, "translations": outcome.translations} if outcome.translations else saved
    return [
        [each.first, base64.b64encode(each.values.astype("<f8").tobytes()).decode()]
        if isinstance(each, Curve)
        else each
        for each in outcome
    ]


def piece_in(line: bytes, kinds: Sequence[Sequence[Kind]]) -> Piece | None:
    """Returns None unless this sweep could have written the line. `kinds` has each setting's measures."""
    match json_in(line):
        case {"first": first, "runs": list(runs)} if _is_integer(first, 0, MOST_RUNS - len(runs)):
            try:
                outcomes = [_outcome(run, kinds[cell % len(kinds)]) for cell, run in enumerate(runs, first)]
            except (ValueError, OverflowError):
                return None
            return Piece(first, outcomes)
    return None


def _outcome(saved: Any, kinds: Sequence[Kind]) -> Outcome:
    match saved:
        case {"place": str(place), "message": str(message)} if place:
            translations = saved.get("translations", {})
            if not isinstance(translations, dict) or not all(type(t) is str for t in translations.values()):
                raise ValueError("each translation of a message is a string")
            # JSON can spell half of a surrogate pair, which could not be printed.
            "".join([place, message, *translations.values()]).encode()
            return Failure(place, message, translations)
        case list():
            return tuple(_measure(each, kind) for each, kind in zip(saved, kinds, strict=True))
    raise ValueError("an outcome is a failure or a list of measures")


def _measure(saved: Any, kind: Kind) -> float | Curve:
    """NaN and ∞ make sense here, since they are what a run that diverged gave."""
    if type(saved) in (int, float) and not isinstance(kind, Container):
        return float(saved)
    match saved:
        case [first, str(entries)] if _may_start_at(first, kind):
            return Curve(first, np.frombuffer(base64.b64decode(entries, validate=True), "<f8"))
    raise ValueError("the measure is not of the kind that the program gives")


def _may_start_at(first: Any, kind: Kind) -> bool:
    if is_array(kind) and kind.first is not None:
        return _is_integer(first, kind.first, kind.first)
    is_vector = kind is ANY or isinstance(kind, Container)
    return is_vector and _is_integer(first, -_LARGEST_INDEX, _LARGEST_INDEX)


def _is_integer(value: Any, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most
