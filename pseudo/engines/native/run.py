"""One run of compiled code: Python's side of the control block."""

import ctypes
import struct
import time
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pseudo.core import tree
from pseudo.engines.native.codec import Encoder, Reader
from pseudo.engines.native.control import Halt, Reason, Request, Word
from pseudo.engines.native.halts import Halted
from pseudo.engines.native.machine.code import CONTROL
from pseudo.engines.native.plan import Plan
from pseudo.engines.native.texts import Texts
from pseudo.engines.native.thread import Job
from pseudo.engines.running import Settings
from pseudo.runtime.display import joined
from pseudo.runtime.values import Fault, Symbol

_ARENA_WORDS = 1 << 17
_MOST_ARENAS = 1000
_OUTPUT = np.empty(1 << 16, dtype=np.int64)
_OUTPUT_START = _OUTPUT.ctypes.data
_STREAM = np.random.RandomState(0)
_current: list["Run"] = []


@ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
def _callback(request: int, argument: int) -> int:
    run = _current[-1]
    try:
        run.answer(request, argument)
    except BaseException as error:
        run.failure = error
    return run.failure is not None


_CALLBACK_ADDRESS = ctypes.cast(_callback, ctypes.c_void_p).value or 0


class Run:
    def __init__(self, plan: Plan, encoders: Sequence[Encoder], values: Sequence[Any], settings: Settings) -> None:
        self.plan = plan
        self.settings = settings
        self.texts = Texts(plan.texts)
        self.symbols = [Symbol(name) for name in plan.symbol_numbers]
        self.inputs = array("q", [0])
        for encode, value in zip(encoders, values, strict=True):
            encode(value, self.inputs, self.texts)
        self.failure: BaseException | None = None
        self.results: dict[str, Any] = {}
        self._unsure: dict[tree.Expression, Any] = {}
        self._message = ""
        self._draws = np.empty(0)
        self._arenas: list[np.ndarray] = []
        self._spilled: list[np.ndarray] = []
        self._is_cancelled = False

    def go(self, compiled: Callable[[], None]) -> Halted | None:
        left = self.settings.seconds_left()
        deadline = None if left is None else time.monotonic() + left

        def tick() -> None:
            if deadline is not None and time.monotonic() > deadline:
                self._cancel()
            if self.settings.progress and self in _current and CONTROL[Word.TOTAL]:
                self.settings.progress(*struct.unpack_from("dd", CONTROL, 8 * Word.DONE))

        job = Job(lambda: self._execute(compiled))
        try:
            halted: Halted | None = job.wait(tick)
        except BaseException as error:
            self._cancel()
            halted = job.wait(self._cancel)
            if halted is None or not isinstance(error, KeyboardInterrupt):
                raise
            return halted._replace(reason=Reason.STOPPED, by_user=True)
        if self.failure and not isinstance(self.failure, MemoryError):
            raise self.failure
        return halted._replace(reason=Reason.LIMIT) if halted and self.failure else halted

    def _cancel(self) -> None:
        self._is_cancelled = True
        if self in _current:
            CONTROL[Word.STOP] = 1

    def _execute(self, compiled: Callable[[], None]) -> Halted | None:
        pool = array("q", self.texts.pool)
        ctypes.memset(CONTROL, 0, 8 * (Word.GLOBALS + self.plan.globals.words))
        CONTROL[Word.CALLBACK] = _CALLBACK_ADDRESS
        CONTROL[Word.INPUT] = self.inputs.buffer_info()[0] + 8
        CONTROL[Word.TEXTS] = pool.buffer_info()[0]
        CONTROL[Word.OUTPUT], CONTROL[Word.OUTPUT_END] = _OUTPUT_START, _OUTPUT_START + _OUTPUT.nbytes
        _current.append(self)
        CONTROL[Word.STOP] = self._is_cancelled
        try:
            compiled()
            return None
        except Halt:
            reason = Reason(CONTROL[Word.REASON])
        except Fault as fault:
            reason, self._message = Reason.FAULT, str(fault)
        except (ArithmeticError, ValueError, MemoryError):
            reason = Reason.LIMIT  # Python will know better what to say.
        finally:
            _current.pop()
        values = CONTROL[Word.FIRST_VALUE], CONTROL[Word.SECOND_VALUE]
        return Halted(reason, CONTROL[Word.SITE], values, self._message, False)

    def answer(self, request: int, argument: int) -> None:
        if request == Request.DRAWS:
            self._draw()
        elif request == Request.ARENA:
            if len(self._arenas) == _MOST_ARENAS:
                raise MemoryError  # Objects are never freed here, as they are in Python.
            self._arenas.append(arena := np.zeros(_ARENA_WORDS if self._arenas else argument // 8 + 512, dtype=np.int64))
            _point(Word.ARENA, arena)
        else:
            self._spilled.append(_OUTPUT[: (CONTROL[Word.OUTPUT] - _OUTPUT_START) // 8].copy())
            CONTROL[Word.OUTPUT] = _OUTPUT_START
            if request == Request.PRINT:
                self._take(argument)

    def _draw(self) -> None:
        """NumPy's legacy generator, seeded with the same words, gives the stream of `random.Random`."""
        if not len(self._draws):
            seed = self.settings.seed
            _STREAM.seed([seed >> shift & 0xFFFFFFFF for shift in range(0, max(seed.bit_length(), 1), 32)])
        self._draws = _STREAM.random_sample(min(max(2 * len(self._draws), 1024), 16384))
        _point(Word.DRAW, self._draws)

    def _take(self, site: int) -> None:
        words = self._spilled[0] if len(self._spilled) == 1 else np.concatenate(self._spilled)
        self._spilled = []
        reader, node = Reader(words, self.texts, self.symbols), self.plan.sites[site].node
        assert node
        values = {value: reader.value(value.kind, stored) for value, stored in self.plan.sent[node]}
        if isinstance(node, tree.Finish):
            values |= self._unsure
            self.results = {name: values[each] for name, each in zip(node.names, node.values, strict=True) if each in values}
        elif isinstance(node, tree.Print):
            self.settings.output(joined(*values.values()))
        elif isinstance(node, tree.Fail):
            self._message = joined(*values.values())
        else:
            self._unsure |= values


def _point(cursor: Word, buffer: np.ndarray) -> None:
    CONTROL[cursor] = start = buffer.__array_interface__["data"][0]
    CONTROL[cursor + 1] = start + buffer.nbytes
