"""Which lessons a learner has passed or skipped, kept between runs."""

import json
import os
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path

from pseudo.teaching.course.lesson import Lesson

VERSION = 1
State = Literal["passed", "skipped"]


class Progress:
    """The file is `{"version": 1, "lessons": {key: state}}`. One that cannot be read is never written."""

    def __init__(self) -> None:
        self.folder = Path(os.environ.get("PSEUDO_HOME") or user_data_path("pseudo", appauthor=False))
        self.set_aside: dict[Path, str] = {}  # Each such file, and whether it is "damaged" or "newer".
        self.path, data = self._load()
        self.states: dict[str, Any] = data["lessons"]

    def upcoming(self, lessons: Sequence[Lesson]) -> Lesson | None:
        """The first lesson not yet tried, or else the first that was skipped."""
        waiting = [lesson for lesson in lessons if self.states.get(lesson.key) != "passed"]
        return min(waiting, key=lambda lesson: lesson.key in self.states, default=None)

    def record(self, lesson: Lesson, state: State) -> bool:
        """Whether it could be saved. The file is read again first, as another run may have added to it."""
        self.path, data = self._load()
        for key, newer in (*self.states.items(), (lesson.key, state)):
            if data["lessons"].get(key) != "passed":
                data["lessons"][key] = newer
        self.states = data["lessons"]
        try:
            self._save(data)
        except OSError:
            return False
        return True

    def _load(self) -> tuple[Path, dict[str, Any]]:
        numbers = count(2)
        path = self.folder / "progress.json"
        while os.path.exists(path):
            try:
                data = json.loads(path.read_bytes())
            except (OSError, ValueError, RecursionError):
                data = None
            match data:
                case {"version": int(version)} if version > VERSION:
                    self.set_aside[path] = "newer"
                case {"version": int(), "lessons": dict()}:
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
