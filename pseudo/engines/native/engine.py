"""Writes the module for a program, and runs it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pseudo.core import tree
from pseudo.core.kinds import NUMBER
from pseudo.core.program import Program
from pseudo.diagnostics import PseudoError
from pseudo.engines.native.cache import CachedProgram
from pseudo.engines.native.layouts import unsupported
from pseudo.engines.native.lowering import NativeLowering
from pseudo.engines.native.plan import Plan
from pseudo.engines.native.preparation import prepare_for_numba
from pseudo.engines.native.thread import call_on_native_thread, is_native_thread
from pseudo.engines.running import Settings, deep_recursion
from pseudo.library.operators import INTEGER_POWER, POWERS_ARE_WHOLE
from pseudo.lowering import python
from pseudo.runtime.values import Symbol

if TYPE_CHECKING:
    from pseudo.engines.native.packing import Encoder, Packed
    from pseudo.engines.native.run import Outcome

# Numba's compile time grows faster than a function does.
MOST_LINES = 4000


class NativeEngine:
    """Making one imports neither Numba nor NumPy. It raises Unsupported, naming the line, where it must."""

    def __init__(self, make_program: Callable[[], Program], symbols: dict[str, Symbol] | None = None) -> None:
        """`symbols` has, by name, those that earlier results have held. It gains any that it lacks."""
        self._make_program = make_program
        self._symbols = {} if symbols is None else symbols
        with deep_recursion():
            self._write_module(make_program())

    def _write_module(self, program: Program) -> None:
        prepare_for_numba(program)
        self.plan = plan = Plan(program)
        definitions = [NativeLowering(plan, function).definition() for function in program.functions]
        plan.settle_helpers()
        lines = [f"{name} = _type({str(layout)!r})" for layout, name in plan.types.items()]
        lines += [ast.unparse(python.locate(ast.fix_missing_locations(each), 1)) for each in definitions]
        # After a halt it is called once more, only to free the arrays.
        lines += [
            "def run(start):",
            "    _whole_program()",
            "    if start:",
            "        _mark_stack()",
            f"        {plan.functions[program.main]}()",
            "    _free_all()",
        ]
        source = "\n".join(lines) + "\n"
        if source.count("\n") > MOST_LINES:
            raise unsupported("native.long-program", None)
        self.cached = CachedProgram(source)

    @cached_property
    def with_whole_powers(self) -> NativeEngine | None:
        """In this twin, `2 ^ k` is an integer of up to 64 bits, and a negative `k` is the limit instead."""
        parts = [part for each in self.plan.program.functions for part in tree.expressions(each.body)]
        operations = [part for part in parts if isinstance(part, tree.Operation)]
        # Vectors of such powers hold reals on the Python engine.
        if any(isinstance(part, tree.Elementwise) for part in parts) or any(
            each.form.sums_products for each in operations
        ):
            return None
        powers = (each for each in operations if each.form.name == "^" and each.kind is NUMBER)
        if not any(each.form.signature == INTEGER_POWER.signature for each in powers):
            return None
        token = POWERS_ARE_WHOLE.set(True)
        try:
            return NativeEngine(self._make_program, self._symbols)
        except PseudoError:
            return None
        finally:
            POWERS_ARE_WHOLE.reset(token)

    def load(self) -> None:
        """Compiles the program, unless that has been done before."""
        if is_native_thread():
            raise unsupported("native.nested-run", None)
        if self.cached.is_loaded:
            return
        try:
            call_on_native_thread(self.cached.load)
        except (ImportError, OSError, MemoryError, RuntimeError) as error:
            raise unsupported("native.not-started", None) from error
        except Exception as error:
            raise unsupported("native.not-compiled", None) from error

    @cached_property
    def _encoders(self) -> list[Encoder]:
        from pseudo.engines.native.packing import encoder

        return [encoder(parameter.kind) for parameter in self.plan.program.main.parameters]

    def pack(self, values: Sequence[Any], may_compile: bool = True) -> Packed:
        """Returns the inputs, as compiled code reads them.

        In the background it must not compile, since the process could end while LLVM is at work.
        """
        from pseudo.engines.native.packing import pack

        kinds = [parameter.kind for parameter in self.plan.program.main.parameters]
        return pack(kinds, self._encoders, values, self.plan.texts, may_compile)

    def run_all(self, inputs: Sequence[Packed], seeds: Sequence[int], settings: Settings) -> list[Outcome]:
        """Gives, seed by seed, the outcome for each of the inputs. The time limit is for each run."""
        self.load()
        from pseudo.engines.native.run import Runs

        symbols = [self._symbols.setdefault(name, Symbol(name)) for name in self.plan.symbol_numbers]
        return Runs(self.plan, self.cached.load(), symbols, settings).go(inputs, seeds)

    def run(self, values: Sequence[Any], settings: Settings) -> Outcome:
        return self.run_all([self.pack(values)], [settings.seed], settings)[0]
