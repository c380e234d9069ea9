"""Writes the module for a program, and runs it."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pseudo.core.program import Program
from pseudo.engines.native.cache import Entry
from pseudo.engines.native.layouts import unsupported
from pseudo.engines.native.lowering import NativeLowering
from pseudo.engines.native.plan import Plan
from pseudo.engines.native.preparation import prepare_for_numba
from pseudo.engines.native.thread import call_on_native_thread
from pseudo.engines.running import Settings
from pseudo.lowering import python

if TYPE_CHECKING:
    from pseudo.engines.native.codec import Encoder, Packed
    from pseudo.engines.native.run import Outcome

# Numba's compile time grows faster than a function does.
MOST_LINES = 4000


class NativeEngine:
    """Making one imports neither Numba nor NumPy. It raises Unsupported, naming the line, where it must."""

    def __init__(self, program: Program) -> None:
        prepare_for_numba(program)
        self.plan = plan = Plan(program)
        definitions = [NativeLowering(plan, function).definition() for function in program.functions]
        plan.settle_helpers()
        lines = [f"{name} = _type({str(layout)!r})" for layout, name in plan.types.items()]
        lines += [ast.unparse(python.locate(ast.fix_missing_locations(each), 1)) for each in definitions]
        lines += [f"_publish_{plan.functions[f]} = {plan.functions[f]}.publish" for f in plan.slots]
        steps = [
            "_mark_stack",
            *(f"_publish_{plan.functions[f]}" for f in plan.slots),
            plan.functions[program.main],
        ]
        lines += ["def run():", *(f"    {step}()" for step in (*steps, "_release_fields"))]
        source = "\n".join(lines) + "\n"
        if source.count("\n") > MOST_LINES:
            raise unsupported("so long a program", None)
        self.entry = Entry(source)

    def load(self) -> None:
        """Compiles the program, unless that has been done before."""
        if self.entry.is_loaded:
            return
        from pseudo.engines.native.machine import CannotCompile

        try:
            call_on_native_thread(self.entry.load)
        except CannotCompile as error:
            raise unsupported("this program: Numba would not compile it", None) from error

    @cached_property
    def _encoders(self) -> list[Encoder]:
        from pseudo.engines.native.codec import encoder

        return [encoder(parameter.kind) for parameter in self.plan.program.main.parameters]

    def pack(self, values: Sequence[Any]) -> Packed:
        """The values of the inputs, as compiled code reads them."""
        from pseudo.engines.native.codec import pack

        return pack(self._encoders, values, self.plan.texts)

    def run_all(self, inputs: Sequence[Packed], seeds: Sequence[int], settings: Settings) -> list[Outcome]:
        """Seed by seed, the outcome for each of the inputs. The time limit is for each run."""
        self.load()
        from pseudo.engines.native.run import Runs

        return Runs(self.plan, self.entry.load(), settings).go(inputs, seeds)

    def run(self, values: Sequence[Any], settings: Settings) -> Outcome:
        return self.run_all([self.pack(values)], [settings.seed], settings)[0]
