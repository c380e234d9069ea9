"""The saved-sweep file: a line of JSON that says what is swept, then a line for each piece of finished work.

Lines are only ever appended, and one that was cut short is passed over, so a kill at any moment is harmless.
"""

import base64
import hashlib
import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

import pseudo
from pseudo.api.batch import Curve, Failure, Outcome
from pseudo.diagnostics import fault
from pseudo.folders import cache_folder

FORMAT, VERSION = "pseudo sweep", 1
# A sweep that ends sooner than this never touches the disk, unless it is asked to.
QUIET_SECONDS = 1.0
ABANDONED_SECONDS = 30 * 24 * 3600

Piece = tuple[int, Sequence[Outcome]]  # Its first cell, and the outcomes from there on.


class SavedSweep:
    def __init__(self, path: Path, identity: dict[str, Any]) -> None:
        self.path = path
        self.header: dict[str, Any] = {"format": FORMAT, "version": VERSION} | identity
        self._file: BinaryIO | None = None
        self._has_header = False

    def read(self) -> Iterator[Piece]:
        """What was saved before. It refuses a file that belongs to anything else."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            first = file.readline()
            if _line(self.header).startswith(first) and not first.endswith(b"\n"):
                return
            self._check(first)
            self._has_header = True
            for line in file:
                with suppress(ValueError, KeyError, TypeError):
                    yield _decode(json.loads(line))

    def _check(self, line: bytes) -> None:
        saved = None
        with suppress(ValueError):
            saved = json.loads(line)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise fault(f"{self.path} is not a saved sweep, and would be lost", fix="save under another name")
        if saved.get("version") != VERSION:
            raise fault(f"{self.path} was saved by a later release of pseudo", fix="upgrade pseudo")
        if changes := [text for key, text in self._differences(saved) if saved.get(key) != self.header[key]]:
            fix = "undo the change, save under another name, or delete the file to start again"
            raise fault(f"cannot resume {self.path}", None, "\n".join(changes), fix)

    def _differences(self, saved: dict[str, Any]) -> Iterator[tuple[str, str]]:
        names = [
            name for name, digest in self.header["files"] if [name, digest] not in saved.get("files", ())
        ]
        yield "files", f"The program has changed: {', '.join(names) or 'it uses fewer files'}."
        yield "settings", "The inputs have changed."
        yield "measures", f"The measure was {', '.join(saved.get('measures', ()))}."
        yield "seed", f"The seed was {saved.get('seed')}."
        yield "time_limit", f"The time limit was {saved.get('time_limit') or 'none'}."

    def open(self) -> None:
        if not self._has_header:
            self.path.write_bytes(_line(self.header))
        self._file = self.path.open("ab")
        if self._has_header:
            self._file.write(b"\n")  # The last line may have been cut short.

    def add(self, first: int, outcomes: Sequence[Outcome]) -> None:
        assert self._file
        self._file.write(_line({"first": first, "runs": [_encode(each) for each in outcomes]}))
        self._file.flush()

    def close(self, is_finished: bool) -> None:
        if self._file:
            self._file.close()


class Recovery(SavedSweep):
    """A file in the cache that lets the same sweep go on from where it stopped. It goes once that ends."""

    def __init__(self, folder: Path, identity: dict[str, Any]) -> None:
        # Another installation might give other results.
        release = Path(pseudo.__file__).stat().st_mtime
        name = hashlib.sha256(_line([identity, release])).hexdigest()[:32]
        super().__init__(folder / "sweeps" / f"{name}.sweep", identity)
        self._waiting: list[Piece] = []
        self._due = time.monotonic() + QUIET_SECONDS

    @classmethod
    def of(cls, identity: dict[str, Any]) -> "Recovery | None":
        return cls(folder, identity) if (folder := cache_folder()) else None

    def open(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS

    def add(self, first: int, outcomes: Sequence[Outcome]) -> None:
        self._waiting.append((first, outcomes))
        if time.monotonic() > self._due:
            self._write_waiting()

    def _write_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        with suppress(OSError):  # A full cache must not stop the sweep.
            if waiting and not self._file:
                self.path.parent.mkdir(exist_ok=True)
                for other in self.path.parent.iterdir():
                    if other != self.path and time.time() - os.path.getmtime(other) > ABANDONED_SECONDS:
                        other.unlink()
                super().open()
            for piece in waiting:
                super().add(*piece)

    def close(self, is_finished: bool) -> None:
        if not is_finished:
            self._write_waiting()
        with suppress(OSError):
            super().close(is_finished)
            if is_finished:
                self.path.unlink()


def _line(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _encode(outcome: Outcome) -> Any:
    if isinstance(outcome, Failure):
        return outcome._asdict()
    return [
        [each.first, base64.b64encode(each.values.astype("<f8").tobytes()).decode()]
        if isinstance(each, Curve)
        else each
        for each in outcome
    ]


def _decode(piece: dict[str, Any]) -> Piece:
    def measure(saved: Any) -> float | Curve:
        if isinstance(saved, list):
            return Curve(saved[0], np.frombuffer(base64.b64decode(saved[1]), "<f8"))
        return float(saved)

    runs = [
        Failure(**each) if isinstance(each, dict) else tuple(map(measure, each)) for each in piece["runs"]
    ]
    return int(piece["first"]), runs
