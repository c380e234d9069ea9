"""Remembers, from one sitting to the next, which lessons a learner has passed or skipped."""

import json
import os
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, Literal, get_args

from platformdirs import user_data_path

from pseudo.teaching.course.lesson import Lesson

VERSION = 1
State = Literal["passed", "skipped"]


def _sound_states(data: dict[str, Any]) -> dict[str, State]:
    """A lesson with any other state counts as not yet tried."""
    return {key: state for key, state in data["lessons"].items() if state in get_args(State)}


class Progress:
    """The file is `{"version": 1, "lessons": {key: state}}`. One that cannot be read is never written."""

    def __init__(self) -> None:
        self.folder = Path(os.environ.get("PSEUDO_HOME") or user_data_path("pseudo", appauthor=False))
        self.set_aside: dict[Path, str] = {}  # Each such file, and whether it is "damaged" or "newer".
        self.path, data = self._load()
        self.states = _sound_states(data)

    def upcoming(self, lessons: Sequence[Lesson]) -> Lesson | None:
        """Returns the first lesson not yet tried, or else the first that was skipped."""
        waiting = [lesson for lesson in lessons if self.states.get(lesson.key) != "passed"]
        return min(waiting, key=lambda lesson: lesson.key in self.states, default=None)

    def record(self, lesson: Lesson, state: State) -> bool:
        """Saves a lesson's state, and tells whether it could.

        The file is read again first, as another run may have added to it.
        """
        self.path, data = self._load()
        for key, newer in (*self.states.items(), (lesson.key, state)):
            if data["lessons"].get(key) != "passed":
                data["lessons"][key] = newer
        self.states = _sound_states(data)
        try:
            self._save(data)
        except (OSError, RecursionError):
            return False
        return True

    def _load(self) -> tuple[Path, dict[str, Any]]:
        numbers = count(2)
        path = self.folder / "progress.json"
        while os.path.exists(path):
            try:
                data: Any = json.loads(path.read_bytes()) if path.is_file() else None
            except (OSError, ValueError, RecursionError):
                data = None
            match data:
                case {"version": int(version)} if version > VERSION:
                    self.set_aside[path] = "newer"
                case {"version": version, "lessons": dict()} if type(version) is int and version == VERSION:
                    return path, data
                case _:
                    self.set_aside[path] = "damaged"
            path = self.folder / f"progress-{next(numbers)}.json"
        return path, {"version": VERSION, "lessons": {}}

    def _save(self, data: dict[str, Any]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            draft = Path(scratch, self.path.name)
            with draft.open("w", encoding="utf-8") as file:
                json.dump(data, file, indent=2)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
