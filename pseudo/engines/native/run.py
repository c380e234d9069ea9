"""Runs of compiled code: Python's side of the control block."""

import ctypes
import struct
import time
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pseudo.core import tree
from pseudo.engines.native.codec import Packed, Reader
from pseudo.engines.native.control import BeyondNative, Halt, Reason, Request, Word
from pseudo.engines.native.halts import Halted
from pseudo.engines.native.machine.code import CONTROL
from pseudo.engines.native.plan import Plan
from pseudo.engines.native.thread import Job
from pseudo.engines.running import Settings
from pseudo.runtime.display import joined
from pseudo.runtime.values import Fault, Symbol

Outcome = dict[str, Any] | Halted

_FIRST_ARENA_WORDS, _ARENA_WORDS, _MOST_ARENAS = 1 << 10, 1 << 17, 1000
# Objects are never freed here, as they are in Python, and nor are the arrays that they hold.
MOST_BYTES_WITH_OBJECTS = 2 << 30
_FIRST_DRAWS, _MOST_DRAWS, _MOST_KEPT_BLOCKS = 2048, 16384, 64
_OUTPUT = np.empty(1 << 16, dtype=np.int64)
_OUTPUT_START = _OUTPUT.ctypes.data
_GENERATOR = np.random.RandomState(0)
_current: list["Runs"] = []


def _answer(request: int, argument: int) -> int:
    runs = _current[-1]
    try:
        runs.answer(request, argument)
    except BaseException as error:
        runs.failure = error
    return runs.failure is not None


_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)(_answer)


class _Buffer:
    def __init__(self, words: np.ndarray) -> None:
        self.words = words
        self.start = words.__array_interface__["data"][0]
        self.end = self.start + words.nbytes


class _Draws:
    """One seed's numbers, in blocks that are kept for the next run with that seed.

    NumPy's legacy generator, seeded with the same words, gives the stream of `random.Random`.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.blocks: list[_Buffer] = []
        self.made = 0
        self._latest: _Buffer | None = None

    def block(self, number: int) -> _Buffer:
        if number < len(self.blocks):
            return self.blocks[number]
        if self.made == 0 or self.made > number:
            shifts = range(0, max(self.seed.bit_length(), 1), 32)
            _GENERATOR.seed([self.seed >> shift & 0xFFFFFFFF for shift in shifts])
            self.made = 0
        while self.made <= number:
            size = min(_FIRST_DRAWS << min(self.made, 8), _MOST_DRAWS)
            self._latest = _Buffer(_GENERATOR.random_sample(size))
            if self.made == len(self.blocks) < _MOST_KEPT_BLOCKS:
                self.blocks.append(self._latest)
            self.made += 1
        assert self._latest
        return self._latest


class Runs:
    """Each of the inputs, with each of the seeds, in one hand-over to the native thread."""

    def __init__(self, plan: Plan, compiled: Callable[[bool], None], settings: Settings) -> None:
        self.plan = plan
        self.compiled = compiled
        self.settings = settings
        self.symbols = [Symbol(name) for name in plan.symbol_numbers]
        self.failure: BaseException | None = None
        self._is_cancelled = False
        self._began = time.monotonic()
        self._first_arena = _Buffer(np.zeros(_FIRST_ARENA_WORDS, dtype=np.int64))
        start = array("q", bytes(8 * (Word.GLOBALS + plan.globals.words)))
        start[Word.CALLBACK] = ctypes.cast(_CALLBACK, ctypes.c_void_p).value or 0
        start[Word.OUTPUT], start[Word.OUTPUT_END] = _OUTPUT_START, _OUTPUT_START + _OUTPUT.nbytes
        start[Word.ARENA], start[Word.ARENA_END] = self._first_arena.start, self._first_arena.end
        start[Word.ROOM] = MOST_BYTES_WITH_OBJECTS if plan.makes_objects else 2**62
        self._start = start
        self._control = memoryview(CONTROL).cast("B").cast("q")[: len(start)]

    def go(self, inputs: Sequence[Packed], seeds: Sequence[int]) -> list[Outcome]:
        """After Ctrl-C, the last outcome says so, and there may be fewer than were asked for."""
        left = self.settings.seconds_left()

        def tick() -> None:
            if self in _current and left is not None and time.monotonic() - self._began > left:
                CONTROL[Word.STOP] = 1
            if self in _current and self.settings.progress and CONTROL[Word.TOTAL]:
                self.settings.progress(*struct.unpack_from("dd", CONTROL, 8 * Word.DONE))

        job = Job(lambda: self._run_all(inputs, seeds))
        try:
            outcomes: list[Outcome] = job.wait(tick)
        except BaseException as error:
            self._cancel()
            outcomes = job.wait(self._cancel)
            if not (
                isinstance(error, KeyboardInterrupt) and outcomes and isinstance(last := outcomes[-1], Halted)
            ):
                raise
            outcomes[-1] = last._replace(reason=Reason.STOPPED, by_user=True)
        if self.failure:
            raise self.failure
        return outcomes

    def _cancel(self) -> None:
        self._is_cancelled = True
        if self in _current:
            CONTROL[Word.STOP] = 1

    def _run_all(self, inputs: Sequence[Packed], seeds: Sequence[int]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        _current.append(self)
        try:
            for seed in seeds:
                self._draws = _Draws(seed)
                for packed in inputs:
                    if self._is_cancelled or self.failure:
                        return outcomes
                    outcomes.append(self._run(packed))
        finally:
            _current.pop()
        return outcomes

    def _run(self, packed: Packed) -> Outcome:
        self._began, self._texts, self._blocks_used, self._message = time.monotonic(), packed.texts, 0, ""
        self._finish: tree.Finish | None = None
        self._values: dict[tree.Expression, Any] = {}
        self._arenas: list[_Buffer] = []
        self._spilled: list[np.ndarray] = []
        self._first_arena.words.fill(0)
        self._start[Word.INPUT], self._start[Word.TEXTS] = (
            packed.words.buffer_info()[0],
            packed.texts.pool.buffer_info()[0],
        )
        self._control[:] = memoryview(self._start)
        try:
            self.compiled(True)
            return self._results()
        except Halt:
            reason = Reason(CONTROL[Word.REASON])
        except Fault as fault:
            reason, self._message = Reason.FAULT, str(fault)
        except MemoryError:
            reason = Reason.MEMORY
        except (ArithmeticError, ValueError):
            reason = Reason.FAULT
        self.compiled(False)
        if isinstance(self.failure, BeyondNative | MemoryError):
            reason, self.failure = getattr(self.failure, "reason", Reason.MEMORY), None
        values = CONTROL[Word.FIRST_VALUE], CONTROL[Word.SECOND_VALUE]
        return Halted(reason, CONTROL[Word.SITE], values, self._message, False)

    def _results(self) -> dict[str, Any]:
        if not self._finish:
            return {}
        pairs = zip(self._finish.names, self._finish.values, strict=True)
        return {name: self._values[value] for name, value in pairs if value in self._values}

    def answer(self, request: int, argument: int) -> None:
        if request == Request.DRAWS:
            block = self._draws.block(self._blocks_used)
            self._blocks_used += 1
            CONTROL[Word.DRAW], CONTROL[Word.DRAWS_END] = block.start, block.end
        elif request == Request.ARENA:
            if len(self._arenas) == _MOST_ARENAS:
                raise BeyondNative(Reason.MANY_OBJECTS)
            self._arenas.append(arena := _Buffer(np.zeros(_ARENA_WORDS + argument // 8, dtype=np.int64)))
            CONTROL[Word.ARENA], CONTROL[Word.ARENA_END] = arena.start, arena.end
        else:
            words = _OUTPUT[: (CONTROL[Word.OUTPUT] - _OUTPUT_START) // 8]
            CONTROL[Word.OUTPUT] = _OUTPUT_START
            if request == Request.ROOM_FOR_OUTPUT:
                self._spilled.append(words.copy())
            else:
                self._take(argument, np.concatenate([*self._spilled, words]) if self._spilled else words)
                self._spilled = []

    def _take(self, site: int, words: np.ndarray) -> None:
        reader, node = Reader(words, self._texts, self.symbols), self.plan.sites[site].node
        assert node
        as_arrays = self.settings.wants_arrays and isinstance(node, tree.Finish)
        values = {
            value: reader.value(value.kind, stored, as_arrays) for value, stored in self.plan.sent[node]
        }
        if isinstance(node, tree.Print | tree.Fail):
            pieces = self.plan.pieces[node]
            line = " ".join(["".join([joined(values[piece]) for piece in item]) for item in pieces])
            if isinstance(node, tree.Print):
                self.settings.output(line)
            else:
                self._message = line
        else:
            self._finish = node if isinstance(node, tree.Finish) else self._finish
            self._values |= values
