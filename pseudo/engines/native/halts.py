"""What to say when compiled code has stopped early, and Python has not told the story in full."""

from __future__ import annotations

from typing import NamedTuple

from pseudo.core import tree
from pseudo.diagnostics import Call, PseudoError
from pseudo.engines.faults import name_of, span_of, stopped
from pseudo.engines.messages import MISSING, Scene, describe_fault
from pseudo.engines.native.control import Reason
from pseudo.engines.native.layouts import unsupported
from pseudo.engines.running import Settings
from pseudo.lowering.arrays import first_of
from pseudo.lowering.linking import Linker
from pseudo.runtime.values import Fault


class Halted(NamedTuple):
    reason: Reason
    site: int
    values: tuple[int, int]  # For an index: its position, and the array's length.
    message: str  # Of an `error` line or a helper, if any.
    by_user: bool

    @property
    def is_limit(self) -> bool:
        return self.reason is Reason.LIMIT

    @property
    def is_stop(self) -> bool:
        return self.reason is Reason.STOPPED


def explain(halted: Halted, linker: Linker, settings: Settings) -> BaseException:
    site = linker.sites[halted.site]
    node, span = site.node, span_of(site)
    if halted.reason is Reason.STOPPED:
        return stopped(halted.by_user, settings, (Call(name_of(site), span),))
    if halted.reason is Reason.LIMIT:
        return unsupported(
            "this value: it is an integer too large for it, an object to show, or not of the kind expected",
            span,
        )
    values: dict[tree.Expression, object] = {}
    error: Exception = (
        Fault(halted.message) if halted.message or isinstance(node, tree.Fail) else ValueError()
    )
    if halted.reason is Reason.DEPTH:
        error = RecursionError()
    elif halted.reason is Reason.INDEX and isinstance(node, tree.Entry):
        array, index = node.operands
        if (first := first_of(array.kind)) is not None and not isinstance(array, tree.Entry):
            values = {array: range(halted.values[1]), index: halted.values[0] + first}
    elif isinstance(node, tree.Read):
        error = NameError()
    elif isinstance(node, tree.Operation | tree.Elementwise) and node.form.python in (
        "a / b",
        "a // b",
        "a % b",
    ):
        error = ZeroDivisionError()
    return PseudoError(describe_fault(Scene(error, site, span, lambda each: values.get(each, MISSING))))
