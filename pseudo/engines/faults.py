"""Finds where in the program a Python exception arose, and the values that were in play."""

import ast
from collections.abc import Iterator
from types import FrameType, TracebackType
from typing import Any

from pseudo.core import tree
from pseudo.diagnostics import Call, Diagnostic, Interrupted, PseudoError
from pseudo.engines.messages import MISSING, Scene, describe_fault
from pseudo.engines.running import Settings, TimeIsUp
from pseudo.lowering import python
from pseudo.lowering.linking import Linker, Site
from pseudo.source import Span


def explain(error: BaseException, linker: Linker, filename: str, settings: Settings) -> BaseException | None:
    """The exception to raise in place of `error`; None if it did not come from the program."""
    if isinstance(error, TimeIsUp) and isinstance(error.__context__, RecursionError):
        error = error.__context__  # Time ran out only while its calls were being unwound.
    visits = [
        (frame, line) for frame, line in _frames(error.__traceback__) if frame.f_code.co_filename == filename
    ]
    if isinstance(error, PseudoError | BrokenPipeError) or not (visits or isinstance(error, TimeIsUp)):
        return None
    stack: list[Call] = []
    inside_expression = False
    for frame, line in reversed(visits):
        site = linker.sites[line]
        if not inside_expression:
            stack.append(Call(name_of(site), span_of(site)))
        inside_expression = frame.f_code.co_name.startswith(
            "<"
        )  # A comprehension is no call of the program's.
    if isinstance(error, TimeIsUp | KeyboardInterrupt):
        return stopped(isinstance(error, KeyboardInterrupt), settings, tuple(stack))
    if isinstance(error, RecursionError) and len(visits) > 1 and len(stack) > 1000:
        # The last frame may have failed in a helper; the call that recurs is the one before.
        visits, stack = visits[:-1], stack[1:]
    frame, line = visits[-1]
    site = linker.sites[line]
    scene = Scene(error, site, span_of(site), lambda node: _value(node, frame, linker))
    return PseudoError(describe_fault(scene)._replace(stack=tuple(stack)))


def stopped(by_user: bool, settings: Settings, stack: tuple[Call, ...]) -> BaseException:
    span = stack[0].span if stack else None
    if by_user:
        return Interrupted(Diagnostic("the run was interrupted here", span, stack=stack))
    title = f"the run reached its time limit of {settings.time_limit:g} s"
    return PseudoError(Diagnostic(title, span, "", "check that this loop can end, or allow more time", stack))


def name_of(site: Site) -> str:
    function = site.function
    return function.name if function.procedure or function.unit.is_object else "the main program"


def span_of(site: Site) -> Span:
    return site.node.span if site.node else site.function.span


def _frames(traceback: TracebackType | None) -> Iterator[tuple[FrameType, int]]:
    while traceback:
        frame, line = traceback.tb_frame, traceback.tb_lineno
        if not line:  # A jump back to the top of a loop may have none.
            earlier = [n for start, _, n in frame.f_code.co_lines() if n and start <= traceback.tb_lasti]
            line = earlier[-1] if earlier else 0
        yield frame, line
        traceback = traceback.tb_next


def _value(node: tree.Expression, frame: FrameType, linker: Linker) -> Any:
    """Evaluates `node` again in the frame that failed, where that can change nothing."""
    variables = frame.f_globals | dict(frame.f_locals)
    if tree.has_effects(node) or node not in linker.code_of:
        return variables.get(linker.held_in.get(node, ""), MISSING)
    try:
        return eval(
            compile(python.locate(ast.Expression(linker.code_of[node]), 1), "<value>", "eval"), variables
        )
    except Exception:
        return MISSING
