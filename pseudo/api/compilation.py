"""Compiles one program for one kind of inputs, and makes each stage only when it is first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pseudo.analysis.files import File
from pseudo.analysis.pipeline import Request, analyse
from pseudo.api.number_types import Outline, Outliner
from pseudo.api.promotion import Promotion
from pseudo.core import tree
from pseudo.core.kinds import Kind
from pseudo.core.program import Program
from pseudo.engines.agreement import may_round_differently
from pseudo.engines.python import PythonEngine
from pseudo.engines.running import Interrupter, Settings, deep_recursion
from pseudo.engines.stored_inputs import Storer
from pseudo.lowering.table_keys import declares_hidden_tables
from pseudo.transforms.bounds import annotate_across_calls
from pseudo.transforms.calls import CallGraph
from pseudo.transforms.filled_arrays import mark_filled_arrays
from pseudo.transforms.pipeline import prepare

if TYPE_CHECKING:
    from pseudo.engines.native.engine import NativeEngine


class Compilation:
    def __init__(self, file: File, request: Request) -> None:
        self.file = file
        self.request = request
        self.program = self.fresh_program()
        call = self.program.main.body[-1].expressions()[0] if request.call else None
        self._entry = call.function if isinstance(call, tree.Invoke) else None
        with deep_recursion():
            mark_filled_arrays(self.program)
            if not request.every_procedure and len(self.program.functions) > 1:
                annotate_across_calls(self.program)
        self.promotion = Promotion()

    def fresh_program(self) -> Program:
        """Passes change the tree, so an engine with passes of its own starts from a tree of its own."""
        with deep_recursion():
            return prepare(analyse(self.file, self.request))

    @cached_property
    def python(self) -> PythonEngine:
        with deep_recursion():
            if not self.repeats:
                return PythonEngine(self.program)
            from pseudo.engines.optimiser.pipeline import optimise  # Start-up counts.

            return PythonEngine(*optimise(self.program, self._entry))

    @cached_property
    def declares_hidden_tables(self) -> bool:
        return declares_hidden_tables(self.program)

    @cached_property
    def metered(self) -> PythonEngine:
        from pseudo.engines.metering import MeteredEngine

        with deep_recursion():
            return MeteredEngine(self.program, self._entry)

    @cached_property
    def depends_on_engine(self) -> bool:
        """Says whether a long run of it may come out differently on the two engines."""
        return self.repeats and may_round_differently(self.program)

    @cached_property
    def repeats(self) -> bool:
        """Says whether any line may run more than once in a call."""
        bodies = [statement for function in self.program.functions for statement in function.body]
        return (
            any(isinstance(statement, tree.Loop) for statement in tree.statements(bodies))
            or any(isinstance(part, tree.Reduce) for part in tree.expressions(bodies))
            or bool(CallGraph(self.program).cycles)
        )

    @cached_property
    def native(self) -> NativeEngine:
        """Raises PseudoError, naming the line, if the native engine cannot take the program."""
        from pseudo.engines.native.engine import NativeEngine

        return NativeEngine(lambda: self.program, self.fresh_program)

    @cached_property
    def result_kinds(self) -> dict[str, Kind]:
        ends = [each for each in tree.statements(self.program.main.body) if isinstance(each, tree.Finish)]
        return {name: value.kind for end in ends for name, value in zip(end.names, end.values, strict=True)}

    @cached_property
    def outliner(self) -> Outliner:
        return Outliner(self.program, [sketch for _, sketch in self.request.inputs])

    @cached_property
    def result_outlines(self) -> dict[str, Outline]:
        """Outlines those of the results whose types need settling."""
        values: dict[str, list[tree.Expression]] = {}
        for end in tree.statements(self.program.main.body):
            if isinstance(end, tree.Finish):
                for name, value in zip(end.names, end.values, strict=True):
                    values.setdefault(name, []).append(value)
        outlines = {name: self.outliner.outline(each) for name, each in values.items()}
        return {name: outline for name, outline in outlines.items() if outline}

    @cached_property
    def _storers(self) -> list[Storer]:
        return [Storer(parameter.kind, share=False) for parameter in self.program.main.parameters]

    def arguments(self, values: Sequence[Any]) -> list[Any]:
        """Inputs as the Python engine stores them."""
        return [store(value) for value, store in zip(values, self._storers, strict=True)]

    def run_python(
        self, values: Sequence[Any], settings: Settings, interrupter: Interrupter | None = None
    ) -> dict[str, Any]:
        return self.python.run(self.arguments(values), settings, interrupter)
