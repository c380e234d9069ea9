"""This Python engine counts its work, so that a run is found to be long with no look at the clock.

A unit of work is one operation on numbers. The count depends only on the program, its inputs and its seed.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from pseudo.core import tree
from pseudo.core.build import clone, integer_value, literal
from pseudo.core.kinds import ANY, INTEGER, NEVER, Container, Kind, is_array, is_ndarray
from pseudo.core.program import Function, Program
from pseudo.engines.inline_payments import InlinePayments
from pseudo.engines.meter import UNPAID
from pseudo.engines.optimiser.pipeline import optimise
from pseudo.engines.python import PythonEngine
from pseudo.engines.running import Interrupter, Settings
from pseudo.library.declaration import Form

_CALL_OF_NUMPY = 40
_CALL_OF_THE_METER = 8
_PAYMENT = 3
# The time of each of these grows with the length of a collection that it is given.
WALKS = (
    *("random-argmax", "random-argmin", "sorted by key"),
    *("copy", "keys", "values", "sorted", "sort", "reversed", "reverse", "shuffle", "concat", "rest"),
    *("sum", "mean", "std", "min", "max", "argmin", "argmax", "softmax", "sample", "∪", "∩", "⊆", "-"),
)
SEARCHES = ("∈", "contains", "remove")

_SPEND = Form("a: integer", NEVER, "probe.spend(a)", effect=True, gives_value=False, name="spend")
_TURN = Form("a: integer", NEVER, "probe.turn(a)", effect=True, gives_value=False, name="turn")
_WEIGH = Form("a: any", NEVER, "probe.weigh(a)", effect=True, gives_value=False, name="weigh")
_MEASURE = Form("a: any", NEVER, "probe.measure(a)", effect=True, gives_value=False, name="measure")
_TERM = Form("a: integer, b: any", ANY, "probe.spend(a) or b", effect=True, name="term")
_PREPAY = Form(
    "a: integer, b: integer, c: integer", INTEGER, "probe.prepay(a, b, c)", effect=True, name="prepay"
)
_LAST = Form("a: integer, b: integer, c: integer", INTEGER, "probe.last(a, b, c)", effect=True, name="last")


class MeteredEngine(PythonEngine):
    def __init__(self, original: Program, entry: Function | None) -> None:
        program, lowering, twins = optimise(original, entry)
        loop_numbers = count()
        for function in program.functions:
            _put_in_meters(function, loop_numbers)
        super().__init__(program, lowering, twins)

    def finished(self, code: ast.Module) -> ast.Module:
        if "probe" in self.helpers:
            InlinePayments(self.helpers["probe"]).visit(code)
        return code

    def call(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        settings: Settings,
        interrupter: Interrupter | None = None,
    ) -> Any:
        """No call inherits work from the one before, so its count depends on it alone."""
        function.__globals__[UNPAID] = 0
        return super().call(function, arguments, settings, interrupter)


def _put_in_meters(function: Function, loop_numbers: Iterator[int]) -> None:
    """Each call, each turn of a loop and each term of a big operator first pays for its work."""
    reductions = [part for part in tree.expressions(function.body) if isinstance(part, tree.Reduce)]
    for loop, depth in list(tree.with_loop_depths(function.body)):
        if isinstance(loop, tree.Loop):
            _meter_loop(loop, next(loop_numbers), is_outermost=depth == 0)
    for reduction in reductions:
        _meter_reduction(reduction)
    _weigh_arrays(function.body)
    if function.procedure and function.body:
        work = _CALL_OF_THE_METER + _work_in(function.body)
        function.body.insert(0, _payment(_SPEND, function.body[0], work))


def _weigh_arrays(block: tree.Block) -> None:
    """Each line first pays for the size of the variables whose every entry it works on."""
    lines: list[tree.Statement] = []
    for statement in block:
        for inner in statement.blocks():
            _weigh_arrays(inner)
        parts = [part for each in statement.expressions() for part in each.walk()]
        vectors = (read for part in parts if _uses_every_entry(part) for read in _whole_arrays(part))
        for array in (*vectors, *(read for part in parts for read in _walked_collections(part))):
            span, inlined, form = (
                statement.span,
                statement.inlined,
                _WEIGH if is_ndarray(array.kind) else _MEASURE,
            )
            call = tree.Operation(span, NEVER, [clone(array)], form, inlined=inlined)
            lines.append(tree.Evaluate(span, call, inlined=inlined))
        lines.append(statement)
    block[:] = lines


def _walked_collections(part: tree.Expression) -> Iterator[tree.Read]:
    for operand in part.operands:
        if (
            isinstance(operand, tree.Read)
            and isinstance(operand.kind, Container)
            and not is_ndarray(operand.kind)
        ):
            if tree.is_operation(part, *WALKS) or (
                tree.is_operation(part, *SEARCHES) and is_array(operand.kind)
            ):
                yield operand


def _uses_every_entry(part: tree.Expression) -> bool:
    if isinstance(part, tree.Operation):
        return part.form.sums_products or part.form.name in ("sum", "norm")
    return isinstance(part, tree.Elementwise)


def _whole_arrays(part: tree.Expression) -> Iterator[tree.Read]:
    for operand in part.operands:
        if tree.is_operation(operand, "transpose"):
            yield from _whole_arrays(operand)
        elif isinstance(operand, tree.Read) and is_ndarray(operand.kind):
            yield operand


def _meter_loop(loop: tree.Loop, number: int, is_outermost: bool) -> None:
    work = _work_in(loop.body) + (1 if isinstance(loop, tree.For) else _work_of(loop.expressions()))
    bounds = None
    if isinstance(loop, tree.For) and _counts_up(loop.items) and not _may_leave(loop.body):
        bounds = loop.items.operands
    if bounds and not _may_vary(loop.body):
        bounds[1] = _applied(_PREPAY, INTEGER, work, clone(bounds[0]), bounds[1])
    elif bounds and is_outermost:
        bounds[1] = _applied(_LAST, INTEGER, number, clone(bounds[0]), bounds[1])
        loop.body[:0] = [_payment(_TURN, loop, number), _payment(_SPEND, loop, work + 2 * _PAYMENT)]
    else:
        loop.body.insert(0, _payment(_SPEND, loop, work + _PAYMENT))


def _meter_reduction(reduction: tree.Reduce) -> None:
    items, term = reduction.operands
    if _counts_up(items):
        first, last, _ = items.operands
        items.operands[1] = _applied(_PREPAY, INTEGER, 1 + _work_of([term]), clone(first), last)
    else:
        reduction.operands[1] = _applied(_TERM, term.kind, _CALL_OF_THE_METER + _work_of([term]), term)


def _applied(form: Form, kind: Kind, number: int, *values: tree.Expression) -> tree.Operation:
    span = values[-1].span
    return tree.Operation(span, kind, [literal(span, number), *values], form, inlined=values[-1].inlined)


def _payment(form: Form, beside: tree.Statement, *numbers: int) -> tree.Statement:
    """A run that is stopped during the payment is said to be where `beside` is."""
    span, inlined = beside.span, beside.inlined
    call = tree.Operation(span, NEVER, [literal(span, each) for each in numbers], form, inlined=inlined)
    return tree.Evaluate(span, call, inlined=inlined)


def _counts_up(items: tree.Expression) -> bool:
    """Says whether a walk over these goes by ones between integers, so that its bounds tell its length."""
    if not isinstance(items, tree.Steps):
        return False
    first, last, step = items.operands
    return first.kind is last.kind is INTEGER and integer_value(step) == 1 and not tree.has_effects(first)


def _may_vary(body: tree.Block) -> bool:
    """Says whether a turn may do more work than its own lines show."""
    return any(isinstance(each, tree.Loop) for each in tree.statements(body)) or any(
        isinstance(part, tree.Invoke | tree.DynamicCall | tree.Reduce) for part in tree.expressions(body)
    )


def _may_leave(body: tree.Block) -> bool:
    return any(
        isinstance(each, tree.Return | tree.Finish)
        or (isinstance(each, tree.Jump) and each.word == "break" and depth == 0)
        for each, depth in tree.with_loop_depths(body)
    )


def _work_in(block: tree.Block) -> int:
    """Returns the work of one pass through `block`, less its loops, which pay for their own turns."""
    lines = (statement for statement, depth in tree.with_loop_depths(block) if depth == 0)
    return sum(_work_of(statement.expressions()) for statement in lines)


def _work_of(expressions: list[tree.Expression]) -> int:
    parts = (part for expression in expressions for part in expression.walk() if part.operands)
    return sum(_CALL_OF_NUMPY if _calls_numpy(part) else 1 for part in parts)


def _calls_numpy(part: tree.Expression) -> bool:
    is_operation = isinstance(part, tree.Operation | tree.Elementwise) and not tree.is_operation(
        part, "length"
    )
    return is_operation and any(is_array(each.kind) for each in (part, *part.operands))
