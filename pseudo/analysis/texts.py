"""The built-ins on text whose arguments need arranging: `input` and `join`."""

from pseudo.analysis import reductions
from pseudo.analysis.context import Context
from pseudo.core import tree
from pseudo.core.build import clone, literal
from pseudo.core.kinds import ANY, Container, TextKind, TupleKind, is_table
from pseudo.library.declaration import element_of
from pseudo.source import Span
from pseudo.syntax import nodes


def next_line(cx: Context, span: Span, arguments: list[tree.Expression]) -> tree.Expression:
    """A line of input is a number or a string, as `readings/typed_lines.py` has found from its uses."""
    line = cx.operate(span, "input", *(arguments or [literal(span, "")]))
    reading = cx.inference.findings.typed_lines.get(span)
    return line if reading == "text" else cx.operate(span, reading or "number or text", line)


def note_declared_line(cx: Context, assignment: nodes.Assign) -> None:
    """A line of input that goes straight into a declared variable has that variable's type."""
    name = nodes.before_brackets(assignment.targets[0])
    binding = cx.scope.bindings.get(name) if isinstance(name, nodes.Name) else None
    if binding and binding.type in ("string", "integer", "real"):
        cx.inference.findings.typed_lines[assignment.value.span] = (
            "text" if binding.type == "string" else "number"
        )


def join(cx: Context, span: Span, arguments: list[tree.Expression]) -> tree.Expression:
    """Entries that are no strings are written as `print` would write them."""
    if len(arguments) == 1:
        arguments = [*arguments, literal(span, "")]
    if len(arguments) == 2 and isinstance(arguments[0].kind, TextKind):
        if not isinstance(arguments[1].kind, TextKind) and not tree.has_effects(arguments[0]):
            arguments = arguments[::-1]  # As in `", ".join(A)`.
    if not arguments or not (
        isinstance(arguments[0].kind, Container | TupleKind) or arguments[0].kind is ANY
    ):
        return cx.operate(span, "join", *arguments)
    entries, *others = arguments
    if is_table(entries.kind) or isinstance(entries.kind, TupleKind) or entries.kind is ANY:
        entries = cx.operate(entries.span, "values", cx.as_array(entries))
    if not isinstance(kind := element_of(cx, entries.kind), TextKind):
        entry = cx.temporary(span, "entry", kind)
        entries = reductions.collect(cx, span, entry, entries, cx.operate(span, "str", clone(entry)))
    return cx.operate(span, "join", entries, *others)
