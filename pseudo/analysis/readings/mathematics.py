"""Refuses the mathematical forms that books and programs read differently, unless their uses show which."""

from collections.abc import Iterator

from pseudo.analysis.readings.quotients import ROUNDINGS
from pseudo.analysis.uses import Use, Uses
from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import REAL, Trait, is_array, is_number, levels, scalar_of
from pseudo.diagnostics import Diagnostic
from pseudo.syntax.names import fold


def check(uses: Uses) -> Iterator[Diagnostic]:
    yield from _bare_logarithms(uses)
    yield from _places_in_subarrays(uses)
    yield from _bars(uses)


def _is_logarithm(value: tree.Expression) -> bool:
    return any(tree.is_operation(part, "ln") for part in value.walk())


def _bare_logarithms(uses: Uses) -> Iterator[Diagnostic]:
    """Whoever rounds a logarithm, or counts up to it, may well mean base 2 or 10."""

    def carries(use: Use) -> bool:
        if isinstance(use.user, tree.Operation) and use.is_operation("/"):
            return not all(map(_is_logarithm, use.user.operands)) and use.is_operand(0)
        return use.is_operation("+", "-", "*")

    for found in uses.operations("ln"):
        call = found.value
        if len(call.operands) > 1 or not fold(call.span.text).lstrip("\\").startswith("log"):
            continue
        for use in uses.of(found, carries):
            is_counted = isinstance(use.user, tree.Steps) or use.is_operation("whole")
            if is_counted or (isinstance(use.user, tree.Operation) and _rounds_to_whole(use.user)):
                x = call.operands[0].span.text
                fix = f"for base 2, write `lg({x})`\nfor base e, write `ln({x})`\n"
                fix += f"for base 10, write `log10({x})`"
                yield Diagnostic("this `log` does not say its base", call.span, fix=fix)
                break


def _rounds_to_whole(operation: tree.Operation) -> bool:
    return operation.form.name in ROUNDINGS and len(operation.operands) == 1


def _places_in_subarrays(uses: Uses) -> Iterator[Diagnostic]:
    """A subarray is numbered from 1, but `argmin(A[i…j])` is often meant as an index of A."""
    for found in uses.operations("argmin", "argmax", "sample"):
        part = found.value.operands[0]
        if not isinstance(part, tree.Slice) or len(part.operands) < 3 or integer_value(part.operands[1]) == 1:
            continue
        if not any(map(_adds_offset, uses.of(found, _is_sum))):
            assert isinstance(found.value, tree.Operation)
            array, first, last = (operand.span.text for operand in part.operands)
            name, call = found.value.form.name, found.value.span.text
            fix = f"for an index of {array}, write `{call} + {first} − 1`\n"
            fix += f"for a place in the subarray, write `B ← {array}[{first}…{last}]`, and then `{name}(B)`"
            title = f"`{name}` could give an index of {array}, or a place in the subarray"
            yield Diagnostic(title, found.value.span, fix=fix)


def _is_sum(use: Use) -> bool:
    return use.is_operation("+", "-")


def _adds_offset(use: Use) -> bool:
    return use.is_operation("+")


def _bars(uses: Uses) -> Iterator[Diagnostic]:
    """Bars count entries, but in mathematics they also give a vector's norm and a matrix's determinant."""
    for found in uses.operations("length"):
        bars, (array,) = found.value, found.value.operands
        if not (bars.span.text.startswith("|") and is_array(array.kind) and is_number(scalar_of(array.kind))):
            continue
        text, all_uses = array.span.text, uses.of(found, _is_sum)
        if len(levels(array.kind)) == 2 and not array.kind.has(Trait.GROWS | Trait.RAGGED):
            if not any(isinstance(use.user, tree.Steps | tree.Entry | tree.Allocate) for use in all_uses):
                fix = f"for the number of rows, write `rows[{text}]`\nfor the determinant, write a function"
                yield Diagnostic("these bars could give a size, or a determinant", bars.span, fix=fix)
        elif isinstance(array, tree.Elementwise) or any(_measures(use, array) for use in all_uses):
            fix = f"for the norm, write ‖ on each side: `‖{text}‖`\n"
            fix += f"for the greatest entry's size, write `max(abs({text}))`\n"
            fix += f"for the number of entries, write `length({text})`"
            yield Diagnostic("these bars could give a norm, or a number of entries", bars.span, fix=fix)


def _measures(use: Use, vector: tree.Expression) -> bool:
    """As in `v / |v|` and `|g| < 0.001`."""
    if isinstance(use.user, tree.Elementwise) and use.user.form.name == "/":
        return tree.same_place(use.user.operands[0], vector)
    is_vector = is_array(vector.kind) and vector.kind.has(Trait.VECTOR)
    return (
        is_vector
        and isinstance(use.user, tree.Compare)
        and any(each.kind is REAL for each in use.user.operands)
    )
