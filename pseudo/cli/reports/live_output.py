"""Shows the lines that a program prints as it runs, and a progress bar once it has taken a while."""

import sys
import threading
import time
from contextlib import suppress
from itertools import cycle
from typing import TextIO
from unicodedata import east_asian_width

from pseudo.catalogue import words
from pseudo.cli.console_signs import can_show
from pseudo.cli.terminal import is_styled
from pseudo.diagnostics import fault, printable
from pseudo.engines.console import Unended, from_standard_input, takes_pieces

QUIET_SECONDS = 0.8
BAR_CELLS = 20


class Live:
    """Serves as the context of one run.

    The bar is drawn by hand, since importing Rich would stall the run.
    """

    def __init__(self, stream: TextIO, most_characters: int | None) -> None:
        self.has_bar = is_styled(stderr=True)
        self._stream = stream
        self._is_terminal = stream.isatty()
        self._most_characters = most_characters
        self._characters = 0
        self._reached = (0.0, 0.0)
        self._started = self._last_printed = time.monotonic()
        self._drawn = 0
        self._is_line_open = False  # The bar would be drawn over it.
        self._lock = threading.RLock()
        self._ended = threading.Event()

    def __enter__(self) -> "Live":
        if self.has_bar:
            with suppress(RuntimeError):  # Where there are no threads, there is no bar.
                threading.Thread(target=self._animate, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._ended.set()
            self._draw("")
            if self._is_line_open and self._is_terminal:
                self._stream.write("\n")

    def progress(self, done: float, total: float) -> None:
        self._reached = done, total

    def ask(self, prompt: str) -> str:
        with self._lock:
            self._draw("")
            self._is_line_open = True
        line = from_standard_input(prompt)
        self._is_line_open, self._last_printed = False, time.monotonic()
        return line

    @takes_pieces
    def output(self, line: str) -> None:
        ending = "" if type(line) is Unended else "\n"
        if self._most_characters is not None:
            self._count(line, self._most_characters)
        if not self._is_terminal:
            self._stream.write(line + ending)
            return
        with self._lock:
            self._draw("")
            self._last_printed = time.monotonic()
            self._stream.write(printable(line) + ending)
            self._is_line_open = not ending
            self._stream.flush()

    def _count(self, line: str, most: int) -> None:
        self._characters += len(line) + 1
        if self._characters > most:
            raise fault("commands.too-much-output", most=most)

    def _animate(self) -> None:
        full, empty, spinner = ("█", "░", "⠋⠙⠸⠴⠦⠇") if can_show("█░⠋") else ("#", ".", "|/-\\")
        for frame in cycle(spinner):
            if self._ended.wait(0.1):
                return
            with self._lock:
                now, share = time.monotonic(), _share(*self._reached)
                if self._ended.is_set() or self._is_line_open or now - self._last_printed < QUIET_SECONDS:
                    continue
                bar = str(words("reports.running", spinner=frame))
                if share is not None:
                    bar = f"{full * int(share * BAR_CELLS):{empty}<{BAR_CELLS}} {int(share * 100):3}%"
                self._draw(f"{bar}  {now - self._started:.0f} s")

    def _draw(self, text: str) -> None:
        if text or self._drawn:
            sys.stderr.write(f"\r{text:{self._drawn}}\r")
            sys.stderr.flush()
            self._drawn = sum(2 if east_asian_width(sign) == "W" else 1 for sign in text)


def _share(done: float, total: float) -> float | None:
    """Returns the share done, or None, since a program may report anything at all."""
    try:
        return min(done, total) / total if done >= 0 and 0 < total < 1e300 else None
    except (TypeError, ValueError):
        return None
