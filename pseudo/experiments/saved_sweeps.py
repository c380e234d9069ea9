"""A saved sweep is a line of JSON that says what is swept, then a line for each piece of finished work.

Lines are only ever appended, and one that makes no sense is passed over, so a kill at any moment is harmless.
"""

import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import pseudo
from pseudo.catalogue import Words, lines, listed, words
from pseudo.core.kinds import Kind
from pseudo.diagnostics import PseudoError, Wording, fault
from pseudo.experiments.saved_lines import Piece, as_line, json_in, line_of, piece_in
from pseudo.experiments.tally import Tally
from pseudo.experiments.upgrades import are_same_settings, is_upgrade
from pseudo.folders import cache_folder

FORMAT, VERSION = "pseudo sweep", 1
# A sweep that ends sooner than this never touches the disk, unless it is asked to.
QUIET_SECONDS = 1.0
ABANDONED_SECONDS = 30 * 24 * 3600


class SavedSweep:
    def __init__(self, path: Path, identity: dict[str, Any]) -> None:
        self.path = path
        self.header: dict[str, Any] = {"format": FORMAT, "version": VERSION} | identity
        self._file: BinaryIO | None = None
        self._has_header = False

    def restore(self, tally: Tally, kinds: Sequence[Sequence[Kind]]) -> None:
        """Fills an empty tally with what was saved, and refuses a file that belongs to anything else.

        Where two lines disagree about a run, nothing tells which is right, so neither is used.
        """
        disputed: set[int] = set()
        for piece in self._pieces(kinds):
            disputed.update(tally.disagreements(*piece))
            tally.add(*piece)
        if disputed:
            tally.clear()
            for first, outcomes in self._pieces(kinds):
                if disputed.isdisjoint(range(first, first + len(outcomes))):
                    tally.add(first, outcomes)

    def _pieces(self, kinds: Sequence[Sequence[Kind]]) -> Iterator[Piece]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            first = file.readline()
            if as_line(self.header).startswith(first) and not first.endswith(b"\n"):
                return
            self._check_header(json_in(first))
            self._has_header = True
            for line in file:
                if piece := piece_in(line, kinds):
                    yield piece

    def _check_header(self, saved: Any) -> None:
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise fault("sweeps.not-a-sweep", path=self.path)
        if type(saved.get("version")) is int and saved["version"] > VERSION:
            raise fault("sweeps.later-release", path=self.path)
        if not _is_sound_header(saved):
            raise fault("sweeps.damaged-header", path=self.path)
        if changes := list(self._differences(saved)):
            raise self.changed(lines(changes))

    def _differences(self, saved: dict[str, Any]) -> Iterator[Words]:
        has_same_inputs = are_same_settings(saved["settings"], self.header["settings"])
        if saved["files"] != self.header["files"] and not is_upgrade(saved["files"], self.header["files"]):
            names = [name for name, digest in self.header["files"] if [name, digest] not in saved["files"]]
            if programs := [name for name in names if not name.startswith("@")]:
                yield words("sweeps.program-changed", files=listed(programs))
            if (data := [name for name in names if name not in programs]) and has_same_inputs:
                yield words("sweeps.data-changed", files=listed(data))
            if not names:
                yield words("sweeps.fewer-files")
        if not has_same_inputs:
            yield words("sweeps.inputs-changed")
        if saved["measures"] != self.header["measures"]:
            yield words("sweeps.measure-was", measures=listed(saved["measures"]))
        if saved["seed"] != self.header["seed"]:
            yield words("sweeps.seed-was", seed=saved["seed"])
        if saved["time_limit"] != self.header["time_limit"]:
            code = "sweeps.time-limit-was" if saved["time_limit"] else "sweeps.had-no-time-limit"
            yield words(code, seconds=saved["time_limit"])

    def changed(self, detail: Wording) -> PseudoError:
        """Returns the fault for a sweep that is no longer the one that was saved."""
        return fault("sweeps.changed", detail=detail, path=self.path)

    def open(self) -> None:
        if not self._has_header:
            self.path.write_bytes(as_line(self.header))
        self._file = self.path.open("ab")
        if self._has_header:
            self._file.write(b"\n")  # The last line may have been cut short.

    def add(self, piece: Piece) -> None:
        assert self._file
        self._file.write(line_of(piece))
        self._file.flush()

    def close(self, is_finished: bool) -> None:
        if self._file:
            self._file.close()


def header_in(path: Path) -> dict[str, Any] | None:
    """Returns a saved sweep's first line, if the file is there and the line is sound."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        header = json_in(file.readline())
    return header if isinstance(header, dict) and _is_sound_header(header) else None


def _is_sound_header(saved: dict[str, Any]) -> bool:
    match saved:
        case {
            "version": version,
            "files": list(),
            "settings": list(),
            "measures": list(measures),
            "seed": seed,
            "time_limit": None | int() | float(),
        }:
            has_integers = type(version) is int and type(seed) is int
            return has_integers and version == VERSION and all(isinstance(each, str) for each in measures)
    return False


class Recovery(SavedSweep):
    """Keeps runs in the cache, so that the same sweep can go on from where it stopped.

    The file goes once the sweep ends.
    """

    def __init__(self, folder: Path, identity: dict[str, Any]) -> None:
        # Another installation might give other results.
        release = Path(pseudo.__file__).stat().st_mtime
        name = hashlib.sha256(as_line([identity, release])).hexdigest()[:32]
        super().__init__(folder / "sweeps" / f"{name}.sweep", identity)
        self._waiting: list[Piece] = []
        self._due = time.monotonic() + QUIET_SECONDS

    @classmethod
    def of(cls, identity: dict[str, Any]) -> "Recovery | None":
        return cls(folder, identity) if (folder := cache_folder()) else None

    def restore(self, tally: Tally, kinds: Sequence[Sequence[Kind]]) -> None:
        """No one asked for this file, so one that cannot be read is written afresh, and not refused."""
        try:
            super().restore(tally, kinds)
        except (PseudoError, OSError):
            tally.clear()

    def open(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS

    def add(self, piece: Piece) -> None:
        self._waiting.append(piece)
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
                super().add(piece)

    def close(self, is_finished: bool) -> None:
        if not is_finished:
            self._write_waiting()
        with suppress(OSError):
            super().close(is_finished)
            if is_finished:
                self.path.unlink()
