"""Runs the lowered program in CPython."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from random import Random
from typing import Any

from pseudo import runtime
from pseudo.core.program import Program
from pseudo.diagnostics import fault
from pseudo.engines.running import Interrupter, Settings, TimeIsUp, deep_recursion
from pseudo.lowering import module, python
from pseudo.lowering.linking import Linker
from pseudo.lowering.statements import FunctionLowering
from pseudo.runtime.display import joined

_PER_RUN = ("rng", "fields", "show", "progress", "probe")
_serial_numbers = count()


class PythonEngine:
    def __init__(self, program: Program, lowering: module.Lowering = FunctionLowering) -> None:
        self.program = program
        self.linker = Linker(program)
        self.filename = f"<pseudo {next(_serial_numbers)}>"
        code = module.definitions(self.linker, lowering)
        code += module.symbol_definitions(self.linker)
        self.helpers = self.linker.settle_helpers()
        try:
            self._code = compile(python.locate(ast.Module(code, []), 1), self.filename, "exec")
        except (SyntaxError, RecursionError) as error:
            node = self.linker.sites[getattr(error, "lineno", None) or 0].node
            fix = "move the inner part into a procedure"
            raise fault("this is nested too deeply to compile", node and node.span, fix=fix) from None
        self._constants = {
            alias: runtime.find(name) for name, alias in self.helpers.items() if name not in _PER_RUN
        }

    def namespace(self, settings: Settings, **shared: Any) -> dict[str, Any]:
        """A fresh copy of the module. `shared` may give the `rng`, `fields` or `probe` to use."""
        makers: dict[str, Callable[[], Any]] = {
            "rng": lambda: Random(settings.seed),
            "fields": lambda: runtime.find("Fields")(),  # type: ignore[operator]
            "show": lambda: lambda *values: settings.output(joined(*values)),
            "progress": lambda: settings.progress or runtime.find("progress"),
        }
        namespace = dict(self._constants, __name__="program")
        for name in _PER_RUN:
            if name in self.helpers:
                namespace[self.helpers[name]] = shared[name] if name in shared else makers[name]()
        exec(self._code, namespace)
        return namespace

    def run(
        self,
        arguments: Sequence[Any],
        settings: Settings,
        interrupter: Interrupter | None = None,
        **shared: Any,
    ) -> dict[str, Any]:
        main = self.namespace(settings, **shared)["main"]
        with self.watched(settings, interrupter):
            return main(*arguments) or {}

    @contextmanager
    def watched(self, settings: Settings, interrupter: Interrupter | None = None) -> Iterator[None]:
        """Within this, lowered code has its limits, and its faults are told in the program's own terms."""
        with deep_recursion(), ExitStack() as stack:
            if self.uses_numpy:
                import numpy as np

                stack.enter_context(np.errstate(all="ignore"))
            try:
                with interrupter or Interrupter() as stopper:
                    if (left := settings.seconds_left()) is not None:
                        stopper.after(left, lambda: stopper.interrupt(TimeIsUp))
                    yield
            except (Exception, TimeIsUp, KeyboardInterrupt) as error:
                from pseudo.engines.faults import explain

                if explained := explain(error, self.linker, self.filename, settings):
                    raise explained from None
                raise

    @property
    def uses_numpy(self) -> bool:
        return "np" in self.helpers or "new_vector" in self.helpers or "like" in self.helpers
