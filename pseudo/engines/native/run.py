"""Runs compiled code, and takes Python's side of the control block."""

import ctypes
import struct
import time
from array import array
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any

import numpy as np

from pseudo.core import tree
from pseudo.core.kinds import Kind
from pseudo.engines.native.control import DRAWS_AT_ONCE, BeyondNative, Halt, Reason, Service, Word
from pseudo.engines.native.halts import Halted
from pseudo.engines.native.machine.code import CONTROL
from pseudo.engines.native.machine.heap import ALIGNMENT
from pseudo.engines.native.packing import Packed
from pseudo.engines.native.plan import Plan
from pseudo.engines.native.reading import Reader
from pseudo.engines.native.thread import Job
from pseudo.engines.running import Interrupter, Settings, TimeIsUp
from pseudo.lowering.table_keys import key_places
from pseudo.runtime.display import joined, with_keys
from pseudo.runtime.values import Fault, Symbol

Outcome = dict[str, Any] | Halted

# Objects are never freed here, as they are in Python, and nor are the arrays that they hold.
MOST_BYTES_WITH_OBJECTS = 2 << 30
# Each run starts in the same memory: a fresh page costs more than the work that most programs do in it.
REGION_BYTES = 32 << 20
_REGION = np.empty(REGION_BYTES + ALIGNMENT, dtype=np.uint8)
_REGION_START = _REGION.ctypes.data + -_REGION.ctypes.data % ALIGNMENT
_OUTPUT = np.empty(1 << 19, dtype=np.int64)
_OUTPUT_START = _OUTPUT.ctypes.data
_MANY_WORDS = 100_000
_current: list["Runs"] = []


def _answer(service: int, argument: int) -> int:
    runs = _current[-1]
    try:
        runs.answer(service, argument)
    except BaseException as error:
        runs.failure = error
    return runs.failure is not None


_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)(_answer)


def _text(value: Any, kind: Kind) -> str:
    if isinstance(value, dict | list | tuple):
        # Compiled code has no table in a place of unknown kind.
        value = with_keys(value, key_places(kind, lambda: False))
    return joined(value)


class Runs:
    """Runs each of the inputs with each of the seeds, in one hand-over to the native thread."""

    def __init__(
        self, plan: Plan, compiled: Callable[[bool], None], symbols: list[Symbol], settings: Settings
    ) -> None:
        self.plan = plan
        self.compiled = compiled
        self.settings = settings
        self.symbols = symbols
        self.failure: BaseException | None = None
        self._is_cancelled = False
        self._began = time.monotonic()
        start = array("q", bytes(8 * Word.GLOBALS))
        start.extend(plan.globals.blank)
        start[Word.CALLBACK] = ctypes.cast(_CALLBACK, ctypes.c_void_p).value or 0
        start[Word.OUTPUT], start[Word.OUTPUT_END] = _OUTPUT_START, _OUTPUT_START + _OUTPUT.nbytes
        start[Word.FRESH] = start[Word.REGION] = _REGION_START
        start[Word.FRESH_END] = start[Word.REGION_END] = _REGION_START + REGION_BYTES
        start[Word.DRAWS_USED] = DRAWS_AT_ONCE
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
                if self.plan.draws:
                    state = struct.pack(f"{2 * DRAWS_AT_ONCE}I", *Random(seed).getstate()[1][:-1])
                    self._start[Word.TWISTER : Word.TWISTER + DRAWS_AT_ONCE] = array("q", state)
                for packed in inputs:
                    if self._is_cancelled or self.failure:
                        return outcomes
                    outcomes.append(self._run(packed))
        finally:
            _current.pop()
        return outcomes

    def _run(self, packed: Packed) -> Outcome:
        self._began, self._texts = time.monotonic(), packed.texts
        self._fault: Fault | None = None
        self._finish: tree.Finish | None = None
        self._values: dict[tree.Expression, Any] = {}
        self._containers: dict[Hashable, Any] = {}
        self._output, self._output_start = _OUTPUT, _OUTPUT_START
        self._start[Word.INPUTS], self._start[Word.TEXTS] = (
            packed.addresses.buffer_info()[0],
            packed.texts.pool.buffer_info()[0],
        )
        self._control[:] = memoryview(self._start)
        try:
            self.compiled(True)
            return self._results()
        except Halt:
            reason = Reason(CONTROL[Word.REASON])
        except Fault as fault:
            reason, self._fault = Reason.FAULT, fault.with_traceback(None)
        except MemoryError:
            reason = Reason.MEMORY
        except (ArithmeticError, ValueError):
            reason = Reason.FAULT
        self.compiled(False)
        if isinstance(self.failure, BeyondNative | MemoryError):
            reason = self.failure.reason if isinstance(self.failure, BeyondNative) else Reason.MEMORY
            self.failure = None
        values = CONTROL[Word.FIRST_VALUE], CONTROL[Word.SECOND_VALUE]
        return Halted(reason, CONTROL[Word.SITE], values, self._fault, False)

    def _results(self) -> dict[str, Any]:
        if not self._finish:
            return {}
        pairs = zip(self._finish.names, self._finish.values, strict=True)
        return {name: self._values[value] for name, value in pairs if value in self._values}

    def answer(self, service: int, argument: int) -> None:
        words = self._output[: (CONTROL[Word.OUTPUT] - self._output_start) // 8]
        if service == Service.ROOM_FOR_OUTPUT:
            if CONTROL[Word.STOP]:  # Rows that are shared are sent in full each time, which may never end.
                raise BeyondNative(Reason.STOPPED)
            self._output = np.empty(2 * len(words) + argument // 8 + len(_OUTPUT), dtype=np.int64)
            self._output[: len(words)], self._output_start = words, self._output.ctypes.data
            CONTROL[Word.OUTPUT] = self._output_start + words.nbytes
            CONTROL[Word.OUTPUT_END] = self._output_start + self._output.nbytes
        else:
            CONTROL[Word.OUTPUT] = self._output_start
            self._take_in_time(argument, words)

    def _take_in_time(self, site: int, words: np.ndarray) -> None:
        """Python reads and formats a large value far more slowly than compiled code sent it."""
        if len(words) < _MANY_WORDS or (left := self.settings.seconds_left()) is None:
            return self._take(site, words)
        try:
            with Interrupter() as interrupter:
                interrupter.limit(left)
                return self._take(site, words)
        except TimeIsUp:
            raise BeyondNative(Reason.STOPPED) from None

    def _take(self, site: int, words: np.ndarray) -> None:
        node = self.plan.sites[site].node
        assert node
        shared = () if isinstance(node, tree.Print | tree.Fail) else self.plan.shared_in_results
        reader = Reader(words, self._texts, self.symbols, shared, self._containers)
        as_arrays = self.settings.wants_arrays and isinstance(node, tree.Finish)
        values = {
            value: reader.value(value.kind, stored, as_arrays) for value, stored in self.plan.sent[node]
        }
        if isinstance(node, tree.Print | tree.Fail):
            pieces = self.plan.pieces[node]
            texts = ["".join([_text(values[piece], piece.kind) for piece in item]) for item in pieces]
            if isinstance(node, tree.Print):
                self.settings.output(" ".join(texts))
            elif node.code == tree.USERS_ERROR:
                self._fault = Fault(node.code, text=" ".join(texts))
            else:
                self._fault = Fault(node.code, **node.known, **dict(zip(node.slots, texts, strict=True)))
        else:
            self._finish = node if isinstance(node, tree.Finish) else self._finish
            self._values |= values
