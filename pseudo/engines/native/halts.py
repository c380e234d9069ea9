"""Says what to say when compiled code has stopped early, and Python has not told the story in full."""

from __future__ import annotations

from pseudo.core import tree
from pseudo.diagnostics import Call, PseudoError
from pseudo.engines.faults import name_of, span_of, stopped
from pseudo.engines.messages import MISSING, Scene, describe_fault
from pseudo.engines.native.halted import Halted
from pseudo.engines.native.refusals import unsupported
from pseudo.engines.native.state import Reason
from pseudo.engines.running import Settings
from pseudo.library import OPERATORS
from pseudo.lowering.arrays import first_of
from pseudo.lowering.linking import Site

_DIVISIONS = [form for sign in ("/", "div", "mod", "⌊/⌋") for form in OPERATORS[sign].forms]
_LIMITS = {
    Reason.OVERFLOW: "native.large-integer",
    Reason.INEXACT: "native.inexact-integer",
    Reason.NEGATIVE_POWER: "native.mixed-powers",
    Reason.LONG_LOOP: "native.long-loop",
    Reason.WIDE_DRAW: "native.wide-draw",
    Reason.KIND: "native.kind-at-line",
    Reason.NO_ORDER: "native.sort-with-nan",
    Reason.NO_ROWS: "native.no-rows",
    Reason.NO_VALUE: "native.value-at-times",
    Reason.OBJECT_SHOWN: "native.object-shown",
    Reason.MANY_OBJECTS: "native.many-objects",
    Reason.MEMORY: "native.memory",
    Reason.STACK: "native.stack",
    Reason.OVERLAP: "native.overlap",
    Reason.NEARLY_SINGULAR: "native.nearly-singular",
    Reason.DOUBTED: "native.doubted",
}


def explain(halted: Halted, site: Site, settings: Settings) -> BaseException:
    node, span = site.node, span_of(site)
    if halted.reason is Reason.STOPPED:
        return stopped(halted.by_user, settings, (Call(name_of(site), span),))
    if halted.is_limit:
        has_place = halted.reason not in (Reason.MEMORY, Reason.MANY_OBJECTS)
        return unsupported(_LIMITS[halted.reason], span if has_place else None)
    values: dict[tree.Expression, object] = {}
    error: Exception = halted.fault or ValueError()
    if halted.reason is Reason.DEPTH:
        error = RecursionError()
    elif halted.reason is Reason.INDEX and isinstance(node, tree.Entry):
        array, index = node.operands
        if (first := first_of(array.kind)) is not None and not isinstance(array, tree.Entry):
            values = {array: range(halted.values[1]), index: halted.values[0] + first}
    elif isinstance(node, tree.Read):
        error = NameError()
    elif isinstance(node, tree.Operation | tree.Elementwise) and node.form in _DIVISIONS:
        error = ZeroDivisionError()
    return PseudoError(describe_fault(Scene(error, site, span, lambda each: values.get(each, MISSING))))
