"""Words a run-time fault in the pseudocode's own names and indices."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sized
from typing import Any, NamedTuple

from pseudo.building.conversions import interval_fix
from pseudo.catalogue import Joined, Words, lines, words
from pseudo.core import tree
from pseudo.core.kinds import Container, is_array
from pseudo.diagnostics import Diagnostic, Wording
from pseudo.engines.abridging import abridged
from pseudo.engines.python_errors import Cause, causes_of
from pseudo.engines.running import MOST_CALL_DEPTH
from pseudo.lowering.arrays import first_of
from pseudo.lowering.linking import Site
from pseudo.lowering.table_keys import is_declared_table
from pseudo.runtime.display import Keyed
from pseudo.runtime.dynamic import first_index
from pseudo.runtime.values import UNSET, Array, Fault, Record, Set
from pseudo.runtime.windows import OverlapFault
from pseudo.source import Span
from pseudo.syntax.names import fold

MISSING: Any = object()
VALUE_WIDTH = 70
# The fix for a helper's fault goes by the name of the operation that called it.
_FIXES = {
    "exact": words("run.divide-exactly"),
    "as array": words("run.fill-the-gaps"),
    "write back": words("run.pass-a-copy"),
}
_DIFFERENT_LENGTHS = ("faults.different-shapes", "run.different-lengths")


class Scene(NamedTuple):
    error: BaseException
    site: Site
    span: Span
    value: Callable[[tree.Expression], Any]  # MISSING where it cannot be recovered.

    def says(self, code: str, /, detail: Wording = None, fix: Wording = None, **arguments: Any) -> Diagnostic:
        return Diagnostic(code, self.span, detail=detail, fix=fix, **arguments)

    def repeats(self, fault: Fault, detail: Wording = None, fix: Wording = None) -> Diagnostic:
        """Says what the fault itself says."""
        return self.says(fault.code, detail=detail, fix=fix, **fault.arguments)

    def values(self, *nodes: tree.Expression) -> Joined | None:
        """Returns a line for each operand whose value is not plain from the text, if there is any."""
        calls = len(self.site.node.inlined) if self.site.node else 0
        found: list[Words] = []
        for node in nodes:
            # An inlined call's value has the text of another line.
            if node.span == self.span or len(node.inlined) > calls or (value := self.value(node)) is MISSING:
                continue
            shown = brief(Keyed(value) if is_declared_table(node.kind) and isinstance(value, dict) else value)
            line = words("run.value-is", text=node.span.text, value=shown)
            if shown != node.span.text and line not in found:
                found.append(line)
        return lines(found) if found else None


def brief(value: Any) -> str | Words:
    if isinstance(value, Sized) and not isinstance(value, str) and len(value) > VALUE_WIDTH:
        return words("run.large-collection", count=len(value))
    if isinstance(value, int) and value.bit_length() > 3 * VALUE_WIDTH:
        return words("run.large-integer", count=round(value.bit_length() * math.log10(2)))
    text = abridged(list(value) if isinstance(value, deque) else value)
    return text if len(text) <= VALUE_WIDTH else f"{text[: VALUE_WIDTH - 1]}…"


def describe_fault(scene: Scene) -> Diagnostic:
    error, node = scene.error, scene.site.node
    if isinstance(error, RecursionError):
        return scene.says("run.recursion-too-deep", limit=MOST_CALL_DEPTH)
    if isinstance(error, MemoryError):
        return scene.says("run.out-of-memory")
    if isinstance(error, Fault) and error.code == tree.USERS_ERROR:
        return _users_error(scene, str(error.arguments["text"]))
    if isinstance(error, Fault) and (
        isinstance(error, OverlapFault) or isinstance(node, tree.Fail | tree.Assign)
    ):
        return scene.repeats(error)
    if isinstance(node, tree.Assign) and isinstance(node.targets[0], tree.Pack):
        if Cause.NOT_ITERABLE in causes_of(error):
            return scene.says("run.only-one-value", names=len(node.targets[0].operands))
    if isinstance(node, tree.Statement):
        node = _culprit(scene, node)
        scene = scene._replace(span=node.span if node else scene.span)
    if node is None:
        return scene.repeats(error) if isinstance(error, Fault) else scene.says("run.line-fails")
    if isinstance(error, NameError):
        return _no_value(scene, node)
    for entry in _entries_used_by(node):
        if _is_unset(scene, entry):
            return _entry(scene._replace(span=entry.span), entry)
    match node:
        case tree.Entry():
            return _entry(scene, node)
        case tree.Slice():
            return _subarray(scene, node)
        case tree.Attribute() | tree.Member():
            return _field(scene, node)
        case tree.Invoke() if isinstance(error, Fault):
            name = node.function.name
            fix = words("run.return-on-every-path", name=name)
            return scene.says(
                "run.nothing-returned", detail=scene.values(*node.arguments), fix=fix, name=name
            )
        case tree.DynamicCall() if not isinstance(error, Fault):
            if node.method:
                detail = scene.values(*node.operands[1:])
                return scene.says("run.method-failed", detail=detail, call=node.span.text, reason=str(error))
            return scene.says("run.wrong-arguments", detail=scene.values(*node.operands))
        case tree.Reduce() if isinstance(error, ValueError):
            return scene.says("run.nothing-to-choose", operator=node.operator)
    return _operation(scene, node)


def _users_error(scene: Scene, text: str) -> Diagnostic:
    """The first line of the text is the title, and the others are the detail."""
    first, _, rest = text.partition("\n")
    detail = words("run.error", text=rest) if rest else None
    if not first:
        return scene.says("run.silent-error", detail=detail)
    # The line that holds a long text would only say it all again.
    return scene.says("run.error", detail=detail, quotes_line=len(first) < VALUE_WIDTH, text=first)


def _culprit(scene: Scene, statement: tree.Statement) -> tree.Expression | None:
    """Finds the expression that failed, since Python blames the statement for some of what they do."""
    parts = [part for expression in statement.expressions() for part in reversed(list(expression.walk()))]
    failing = (part for part in parts if not tree.has_effects(part) and scene.value(part) is MISSING)
    return next(failing, parts[-1] if parts else None)


def _no_value(scene: Scene, node: tree.Expression) -> Diagnostic:
    reads = [part for part in node.walk() if isinstance(part, tree.Read) and scene.value(part) is MISSING]
    if reads and all(read.variable.temporary for read in reads):  # The rows that a column runs through.
        return scene.says("run.some-entry-unset", name=node.span.text)
    name = reads[-1].variable.name if reads else node.span.text
    function = scene.site.function
    fix = None if function.procedure or function.unit.is_object else words("run.assign-or-give", name=name)
    return Diagnostic("run.no-value-yet", reads[-1].span if reads else scene.span, fix=fix, name=name)


def _entries_used_by(node: tree.Expression) -> Iterator[tree.Entry]:
    """Yields the entries among its operands, and in their sums, whose constants may have been folded."""
    for operand in node.operands:
        if isinstance(operand, tree.Entry):
            yield operand
        elif tree.is_operation(operand, "+", "-"):
            yield from _entries_used_by(operand)


def _is_unset(scene: Scene, entry: tree.Entry) -> bool:
    container, index = map(scene.value, entry.operands[:2])
    if not isinstance(container, list | Array) or not _is_whole(index):
        return False
    position = int(index) - _first(entry.operands[0], container)
    return 0 <= position < len(container) and container[position] is UNSET


def _is_whole(value: Any) -> bool:
    return type(value) is int or (isinstance(value, float) and value.is_integer())


def _first(node: tree.Expression, container: Any) -> int:
    known = first_of(node.kind)
    return first_index(container) if known is None else known


def _spell(scene: Scene, node: tree.Expression, *indices: Any) -> str:
    """Returns `node[indices]` with the values in the brackets, as in M[2, 3]."""
    if isinstance(node, tree.Entry) and MISSING not in (
        outer := [scene.value(each) for each in node.operands[1:]]
    ):
        return _spell(scene, node.operands[0], *outer, *indices)
    return (
        f"{node.span.text}[{', '.join(str(brief(each)) for each in indices)}]" if indices else node.span.text
    )


def _entry(scene: Scene, node: tree.Entry) -> Diagnostic:
    owner, subscript = node.operands[:2]
    container = scene.value(owner)
    if container is MISSING and isinstance(owner, tree.Entry) and not tree.has_effects(owner):
        return _entry(scene, owner)
    indices = [scene.value(each) for each in node.operands[1:]]
    if any(index is MISSING for index in indices) or container is MISSING:
        return scene.says("run.no-such-entry", detail=scene.values(*node.operands))
    path: list[Any] = []
    first = _first(owner, container)
    while len(indices) > 1 and isinstance(container, list | Array) and _is_whole(indices[0]):
        if not 0 <= (position := int(indices[0]) - first) < len(container):
            break
        path.append(indices.pop(0))
        container = container[position]
        first = first_index(container)
    index, name = indices[0], _spell(scene, owner, *path)
    if isinstance(container, dict | Set):
        key = indices if len(indices) > 1 else index if isinstance(index, tuple) else [index]
        written_key = subscript.operands if isinstance(subscript, tree.Pack) else node.operands[1:]
        if isinstance(node, tree.Cell):
            written_key, name = [owner.operands[1], subscript], _spell(scene, owner.operands[0])
        text = ", ".join(each.span.text for each in written_key)
        return scene.says(
            "run.key-unset",
            detail=scene.values(*written_key),
            entry=_spell(scene, owner, *path, *key),
            key=f"({text})" if written_key[1:] else text,
            name=name,
        )
    if not isinstance(container, Sized):
        fix = words("run.clear-an-array", name=name) if container == 0 else None
        return scene.says("run.not-indexable", fix=fix, name=name, value=brief(container))
    if not _is_whole(index):
        fix = words("run.round-the-index") if isinstance(index, float) else None
        return scene.says("run.index-not-whole", detail=scene.values(subscript), fix=fix, value=brief(index))
    entry = _spell(scene, owner, *path, index)
    if not 0 <= index - first < len(container):
        return _out_of_bounds(scene, node, entry, name, first, len(container), index)
    if isinstance(container, str | tuple):
        return scene.says("run.unchangeable", name=name)
    if isinstance(container, list | Array) and container[int(index) - first] is UNSET:
        return scene.says("run.entry-unset", detail=scene.values(subscript), entry=entry)
    return scene.says("run.cannot-hold", entry=entry)


def _out_of_bounds(
    scene: Scene, node: tree.Expression, entry: str, name: str, first: int, size: int, index: Any
) -> Diagnostic:
    owner, last, fix = node.operands[0], first + size - 1, None
    if index == 0 and first == 1 and isinstance(owner, tree.Read):
        function = scene.site.function
        if function.procedure and fold(name) in (fold(each.name) for each in function.parameters):
            fix = words("run.count-from-zero-in-header", name=name)
        else:
            fix = words("run.count-from-zero", name=name)
    elif index == last + 1:
        fix = (
            words("run.stop-or-lengthen", last=last, name=name) if size else words("run.lengthen", name=name)
        )
    if size:
        bounds = words("run.bounds-are", name=name, first=first, last=last)
    else:
        bounds = words("run.has-no-entries", name=name)
    values = scene.values(*node.operands[1:])
    return scene.says(
        "run.out-of-bounds", detail=lines([bounds, values]) if values else bounds, fix=fix, entry=entry
    )


def _subarray(scene: Scene, node: tree.Slice) -> Diagnostic:
    container, *ends = map(scene.value, node.operands)
    if isinstance(scene.error, IndexError) and isinstance(container, Sized) and ends and MISSING not in ends:
        name, first = node.operands[0].span.text, _first(node.operands[0], container)
        part = f"{name}[{brief(ends[0])}…{brief(ends[1])}]"
        return _out_of_bounds(scene, node, part, name, first, len(container), ends[0])
    return _operation(scene, node)


def _field(scene: Scene, node: tree.Attribute | tree.Member) -> Diagnostic:
    (owner,) = node.operands
    name, value = node.name if isinstance(node, tree.Attribute) else node.variable.name, scene.value(owner)
    text, error = owner.span.text, scene.error
    is_refused_as_nil = isinstance(error, Fault) and error.code == "faults.nil-has-no-fields"
    if value is None or is_refused_as_nil or Cause.NIL in causes_of(error):
        return scene.says("run.field-of-nil", owner=text, name=name)
    if isinstance(error, Fault):
        reason = scene.values(owner) or words("run.sentence", text=Words(error.code, error.arguments))
        return scene.says("run.no-such-field", detail=reason, owner=text, name=name)
    detail = scene.values(owner) if isinstance(value, Record) else None
    return scene.says("run.field-unset", detail=detail, owner=text, name=name)


def _operation(scene: Scene, node: tree.Expression) -> Diagnostic:
    error, causes, values = scene.error, causes_of(scene.error), scene.values(*node.operands)
    arrays = [each for each in node.operands if is_array(each.kind)]
    sizes = [(each.span.text, len(value)) for each in arrays if isinstance(value := scene.value(each), Sized)]
    if isinstance(error, ZeroDivisionError):
        return scene.says("run.division-by-zero", detail=values)
    if isinstance(error, Fault) and tree.is_operation(node, "one of two"):
        return scene.repeats(error, values, interval_fix(node.operands))
    lengths_differ = isinstance(error, Fault) and error.code in _DIFFERENT_LENGTHS
    if lengths_differ or (len(arrays) > 1 and isinstance(error, ValueError)):
        detail = lines(words("run.has-length", name=text, length=size) for text, size in sizes)
        fix = words("run.join-with-concat") if tree.is_elementwise(node, "+") else None
        return scene.says("run.different-lengths", detail=detail, fix=fix)
    if isinstance(error, Fault):
        return scene.repeats(
            error, values, _FIXES.get(node.form.name) if isinstance(node, tree.Operation) else None
        )
    if nils := [each.span.text for each in node.operands if scene.value(each) is None]:
        return scene.says("run.nil-used", name=nils[0])
    if Cause.NOT_IN_LIST in causes:
        array, member = (each.span.text for each in node.operands)
        return scene.says("run.not-a-member", detail=values, member=member, array=array)
    if any(size == 0 for _, size in sizes) or Cause.EMPTY in causes:
        holder = next((each for each in node.operands if isinstance(each.kind, Container)), node.operands[0])
        return scene.says("run.empty", name=holder.span.text)
    if Cause.INFINITY in causes:
        return scene.says("run.infinity-not-whole", detail=values)
    if isinstance(error, OverflowError):
        return scene.says("run.too-large", detail=values)
    if isinstance(error, ValueError):
        return scene.says("run.undefined", detail=values, expression=node.span.text)
    return scene.says("run.wrong-values", detail=values)
