"""Words a run-time fault in the pseudocode's own names and indices."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sized
from typing import Any, NamedTuple

from pseudo.building.conversions import interval_fix
from pseudo.core import tree
from pseudo.core.kinds import Container, is_array
from pseudo.diagnostics import Diagnostic
from pseudo.engines.abridging import abridged
from pseudo.engines.running import MOST_CALL_DEPTH
from pseudo.lowering.arrays import first_of
from pseudo.lowering.linking import Site
from pseudo.runtime.dynamic import first_index
from pseudo.runtime.values import UNSET, Array, Fault, Record, Set
from pseudo.runtime.windows import PASS_A_COPY, OverlapFault
from pseudo.source import Span
from pseudo.syntax.names import fold
from pseudo.transforms.loops import nothing_to_choose_from

MISSING: Any = object()
VALUE_WIDTH = 70
# The fix for a helper's fault goes by the name of the operation that called it.
_FIXES = {
    "exact": "`/` always gives a real; divide with `div` to keep an integer exact",
    "as array": "give every index from the lowest to the highest a value",
    "write back": PASS_A_COPY,
}


class Scene(NamedTuple):
    error: BaseException
    site: Site
    span: Span
    value: Callable[[tree.Expression], Any]  # MISSING where it cannot be recovered.

    def says(self, title: str, detail: str = "", fix: str = "") -> Diagnostic:
        return Diagnostic(title, self.span, detail, fix)

    def values(self, *nodes: tree.Expression) -> str:
        """Returns a line for each operand whose value is not plain from the text."""
        calls = len(self.site.node.inlined) if self.site.node else 0
        # An inlined call's value has the text of another line.
        own = (node for node in nodes if node.span != self.span and len(node.inlined) <= calls)
        found = ((node.span.text, self.value(node)) for node in own)
        lines = [
            f"{text} is {brief(value)}."
            for text, value in found
            if value is not MISSING and brief(value) != text
        ]
        return "\n".join(dict.fromkeys(lines))


def brief(value: Any) -> str:
    if isinstance(value, Sized) and not isinstance(value, str) and len(value) > VALUE_WIDTH:
        return f"a collection of {len(value):,} entries"
    if isinstance(value, int) and value.bit_length() > 3 * VALUE_WIDTH:
        return f"an integer of about {round(value.bit_length() * math.log10(2)):,} digits"
    text = abridged(list(value) if isinstance(value, deque) else value)
    return text if len(text) <= VALUE_WIDTH else f"{text[: VALUE_WIDTH - 1]}…"


def describe_fault(scene: Scene) -> Diagnostic:
    error, node = scene.error, scene.site.node
    if isinstance(error, RecursionError):
        detail = f"More than {MOST_CALL_DEPTH:,} calls were open at once."
        return scene.says(
            "the recursion is too deep", detail, "check that each call moves towards a base case"
        )
    if isinstance(error, MemoryError):
        return scene.says("the program has run out of memory", fix="check that this cannot grow without end")
    if isinstance(node, tree.Fail):
        first, _, rest = str(error).partition("\n")
        said = scene.says(first or "the program stopped with an error", rest)
        return said._replace(quotes_line=len(first) < VALUE_WIDTH)  # The line would only say it all again.
    if isinstance(error, OverlapFault):
        return scene.says(str(error), fix=error.fix)
    if isinstance(node, tree.Assign) and isinstance(error, Fault):
        return scene.says(str(error))
    if isinstance(node, tree.Assign) and isinstance(node.targets[0], tree.Pack) and "iterable" in str(error):
        return scene.says(f"there are {len(node.targets[0].operands)} names to assign, but only one value")
    if isinstance(node, tree.Statement):
        node = _culprit(scene, node)
        scene = scene._replace(span=node.span if node else scene.span)
    if node is None:
        return scene.says(str(error) if isinstance(error, Fault) else "this line cannot be carried out")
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
            fix = f"make every path through {node.function.name} end in `return …`"
            return scene.says(
                f"{node.function.name} ended without returning a value", scene.values(*node.arguments), fix
            )
        case tree.DynamicCall() if not isinstance(error, Fault):
            if node.method:
                return scene.says(f"{node.span.text} failed: {error}", scene.values(*node.operands[1:]))
            return scene.says("this cannot be called with these arguments", scene.values(*node.operands))
        case tree.Reduce() if isinstance(error, ValueError):
            return scene.says(nothing_to_choose_from(node.operator))
    return _operation(scene, node)


def _culprit(scene: Scene, statement: tree.Statement) -> tree.Expression | None:
    """Finds the expression that failed, since Python blames the statement for some of what they do."""
    parts = [part for expression in statement.expressions() for part in reversed(list(expression.walk()))]
    failing = (part for part in parts if not tree.has_effects(part) and scene.value(part) is MISSING)
    return next(failing, parts[-1] if parts else None)


def _no_value(scene: Scene, node: tree.Expression) -> Diagnostic:
    reads = [part for part in node.walk() if isinstance(part, tree.Read) and scene.value(part) is MISSING]
    if reads and all(read.variable.temporary for read in reads):  # The rows that a column runs through.
        return scene.says(f"an entry of {node.span.text} was never set", fix="assign it before it is read")
    name = reads[-1].variable.name if reads else node.span.text
    detail = "The run got here without passing a line that assigns it."
    fix, function = f"assign {name} first", scene.site.function
    if not (function.procedure or function.unit.is_object):
        fix += f", or give it on the command line, as in {name}=3"
    return Diagnostic(f"{name} has no value yet", reads[-1].span if reads else scene.span, detail, fix)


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
    return f"{node.span.text}[{', '.join(map(brief, indices))}]" if indices else node.span.text


def _entry(scene: Scene, node: tree.Entry) -> Diagnostic:
    owner, subscript = node.operands[:2]
    container = scene.value(owner)
    if container is MISSING and isinstance(owner, tree.Entry) and not tree.has_effects(owner):
        return _entry(scene, owner)
    indices = [scene.value(each) for each in node.operands[1:]]
    if any(index is MISSING for index in indices) or container is MISSING:
        return scene.says("there is no such entry", scene.values(*node.operands))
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
        fix = f"assign it first, or test `{f'({text})' if written_key[1:] else text} ∈ {name}`"
        title = f"{_spell(scene, owner, *path, *key)} was never set"
        return scene.says(title, scene.values(*written_key), fix)
    if not isinstance(container, Sized):
        fix = (
            f"to clear an array, write `{name} ← zeros(…)` or `{name} ← 0 * {name}`" if container == 0 else ""
        )
        return scene.says(f"{name} is {brief(container)}, so it cannot be indexed", fix=fix)
    if not _is_whole(index):
        fix = "divide with `div`, or round down with `⌊ ⌋`" if isinstance(index, float) else ""
        return scene.says(
            f"an index must be a whole number, but this is {brief(index)}", scene.values(subscript), fix
        )
    entry = _spell(scene, owner, *path, index)
    if not 0 <= index - first < len(container):
        return _out_of_bounds(scene, node, f"{entry} is out of bounds", name, first, len(container), index)
    if isinstance(container, str | tuple):
        return scene.says(f"{name} cannot be changed", fix="build a new one")
    if isinstance(container, list | Array) and container[int(index) - first] is UNSET:
        return scene.says(f"{entry} was never set", scene.values(subscript), "assign it before it is read")
    return scene.says(f"{entry} cannot hold this value")


def _out_of_bounds(
    scene: Scene, node: tree.Expression, title: str, name: str, first: int, size: int, index: Any
) -> Diagnostic:
    bounds = f"The bounds of {name} are {first}…{first + size - 1}." if size else f"{name} is empty."
    owner, fix = node.operands[0], ""
    if index == 0 and first == 1 and isinstance(owner, tree.Read):
        function = scene.site.function
        if function.procedure and fold(name) in (fold(each.name) for each in function.parameters):
            fix = f"arrays start at 1; if this listing counts from 0, write {name}[0..n-1] in its header"
        else:
            fix = f"arrays start at 1; to start at 0, write `let {name}[0…n] be a new array` or `zeros(0…n)`"
    elif index == first + size:
        lengthen = f"lengthen it with `append({name}, …)`"
        fix = f"stop at {first + size - 1}, or {lengthen}" if size else lengthen
    return scene.says(title, "\n".join(filter(None, [bounds, scene.values(*node.operands[1:])])), fix)


def _subarray(scene: Scene, node: tree.Slice) -> Diagnostic:
    container, *ends = map(scene.value, node.operands)
    if isinstance(scene.error, IndexError) and isinstance(container, Sized) and ends and MISSING not in ends:
        name = node.operands[0].span.text
        title = f"{name}[{brief(ends[0])}…{brief(ends[1])}] is out of bounds"
        return _out_of_bounds(
            scene, node, title, name, _first(node.operands[0], container), len(container), ends[0]
        )
    return _operation(scene, node)


def _field(scene: Scene, node: tree.Attribute | tree.Member) -> Diagnostic:
    (owner,) = node.operands
    name, value = node.name if isinstance(node, tree.Attribute) else node.variable.name, scene.value(owner)
    text = owner.span.text
    if value is None or "NoneType" in str(scene.error) or str(scene.error) == "nil has no fields":
        return scene.says(f"{text} is nil, so it has no field {name}", fix=f"test `{text} ≠ nil` first")
    if isinstance(scene.error, Fault):
        return scene.says(f"{text} has no field {name}", scene.values(owner) or f"{scene.error}.")
    detail = scene.values(owner) if isinstance(value, Record) else ""
    return scene.says(f"the field {name} of {text} was never set", detail, "assign it before it is read")


def _operation(scene: Scene, node: tree.Expression) -> Diagnostic:
    error, values = scene.error, scene.values(*node.operands)
    arrays = [each for each in node.operands if is_array(each.kind)]
    sizes = [(each.span.text, len(value)) for each in arrays if isinstance(value := scene.value(each), Sized)]
    if isinstance(error, ZeroDivisionError):
        return scene.says("division by zero", values, "test the divisor first")
    if tree.is_operation(node, "one of two"):
        return scene.says(str(error), values, str(interval_fix(node.operands)))
    if "different lengths" in str(error) or (len(arrays) > 1 and isinstance(error, ValueError)):
        detail = "\n".join(f"{text} has length {size}." for text, size in sizes)
        adds = tree.is_elementwise(node, "+")
        fix = "`+` adds entry by entry; to join arrays, write `concat(A, B)`" if adds else ""
        return scene.says("these have different lengths, so they cannot be combined", detail, fix)
    if isinstance(error, Fault):
        name = node.form.name if isinstance(node, tree.Operation) else ""
        return scene.says(str(error), values, _FIXES.get(name, ""))
    if nils := [each.span.text for each in node.operands if scene.value(each) is None]:
        text = nils[0]
        return scene.says(f"{text} is nil, so it cannot be used here", fix=f"test `{text} ≠ nil` first")
    if isinstance(error, ValueError) and "not in list" in str(error):
        array, member = (each.span.text for each in node.operands)
        return scene.says(f"{member} is not in {array}", values, f"test `{member} ∈ {array}` first")
    if any(size == 0 for _, size in sizes) or (
        isinstance(error, IndexError | ValueError) and "empty" in str(error)
    ):
        holder = next((each for each in node.operands if isinstance(each.kind, Container)), node.operands[0])
        return scene.says(f"{holder.span.text} is empty", fix=f"test `{holder.span.text} ≠ ∅` first")
    if isinstance(error, OverflowError) and "infinity" in str(error):
        return scene.says("∞ cannot be made a whole number", values, "test for ∞ first")
    if isinstance(error, OverflowError):
        return scene.says("this number is too large to be worked out here", values)
    if isinstance(error, ValueError):
        return scene.says(f"{node.span.text} is undefined", values)
    return scene.says("this does not apply to these values", values)
