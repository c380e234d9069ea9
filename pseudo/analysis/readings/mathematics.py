"""Refuses the mathematical forms that books and programs read differently, unless their uses show which."""

from collections.abc import Callable, Iterator

from pseudo.analysis.uses import Found, Trail, Use, Uses
from pseudo.core import tree
from pseudo.core.build import integer_value
from pseudo.core.kinds import INTEGER, Trait, is_array, is_number, levels, scalar_of
from pseudo.diagnostics import Diagnostic
from pseudo.syntax.names import fold


def check(uses: Uses) -> Iterator[Diagnostic]:
    yield from _bare_logarithms(uses)
    yield from _places_in_subarrays(uses)
    yield from _bars(uses)


def _once(carries: Callable[[Use], bool]) -> Callable[[Use], bool]:
    """Values that meet in a sum go on together, so only the first of them is followed further."""
    followed: set[Trail] = set()

    def carries_first(use: Use) -> bool:
        if not (isinstance(use.user, tree.Expression) and carries(use)):
            return False
        onward = use.trail._replace(value=use.user)
        is_first = onward not in followed
        followed.add(onward)
        return is_first

    return carries_first


def _multiples(uses: Uses, values: list[Found]) -> set[tree.Expression]:
    """The expressions that hold one of these values, or a multiple of one."""
    scales = _once(lambda use: use.is_operation("*"))
    return {use.trail.value for found in values for use in uses.of(found, scales)}


def _has_part_in(value: tree.Expression, parts: set[tree.Expression]) -> bool:
    return not parts.isdisjoint(value.walk())


def _is_bare(call: tree.Expression) -> bool:
    return len(call.operands) == 1 and fold(call.span.text).lstrip("\\").startswith("log")


def _bare_logarithms(uses: Uses) -> Iterator[Diagnostic]:
    """Whoever rounds a logarithm, or counts up to it, may well mean base 2 or 10."""
    bare = [found for found in uses.operations("ln") if _is_bare(found.value)]
    if not bare:
        return
    logarithms = _multiples(uses, uses.operations("ln"))
    divisions = [each for each in uses.operations("/") if _has_part_in(each.value.operands[1], logarithms)]
    ratios = {each.value for each in divisions}
    reciprocals = _multiples(
        uses, [each for each in divisions if isinstance(each.value.operands[0], tree.Literal)]
    )

    def keeps_base(use: Use) -> bool:
        """The base cancels in a ratio of logarithms."""
        if use.is_operation("/"):
            return use.user not in ratios and use.is_operand(0)
        if isinstance(use.user, tree.Operation) and use.is_operation("*"):
            return reciprocals.isdisjoint(use.user.operands)
        return use.is_operation("+", "-")

    carries = _once(keeps_base)
    # Round numbers are refused at more uses, so they must be the first to be followed.
    for found in sorted(bare, key=lambda each: not _is_round_number(each.value.operands[0])):
        call = found.value
        for use in uses.of(found, carries):
            is_counted = isinstance(use.user, tree.Steps) or use.is_operation("whole")
            is_rounded = isinstance(use.user, tree.Operation) and _rounds_to_whole(use.user)
            if (
                is_counted
                or is_rounded
                or (isinstance(use.user, tree.Print) and _is_round_number(call.operands[0]))
            ):
                x = call.operands[0].span.text
                yield Diagnostic("readings.log-without-base", call.span, x=x)
                break


def _is_round_number(value: tree.Expression) -> bool:
    """Whether this is a power of 2 or of 10, other than the first."""
    number = integer_value(value) or 0
    return (number > 2 and number.bit_count() == 1) or (
        10 < number < 10**30 and str(number).rstrip("0") == "1"
    )


def _rounds_to_whole(operation: tree.Operation) -> bool:
    return operation.form.name in tree.ROUNDINGS and len(operation.operands) == 1


def _places_in_subarrays(uses: Uses) -> Iterator[Diagnostic]:
    """A subarray is numbered from 1, but `argmin(A[i…j])` is often meant as an index of A."""
    for found in uses.operations("argmin", "argmax", "random-argmin", "random-argmax", "sample"):
        part = found.value.operands[0]
        if not isinstance(part, tree.Slice) or len(part.operands) < 3 or integer_value(part.operands[1]) == 1:
            continue
        if not any(map(_adds_offset, uses.of(found, _is_sum))):
            assert isinstance(found.value, tree.Operation)
            array, first, last = (operand.span.text for operand in part.operands)
            name, call = found.value.form.name, found.value.span.text
            yield Diagnostic(
                "readings.place-in-subarray",
                found.value.span,
                name=name,
                array=array,
                call=call,
                first=first,
                last=last,
            )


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
        text, all_uses = array.span.text, list(uses.of(found, _is_sum))
        if len(levels(array.kind)) == 2 and not array.kind.has(Trait.GROWS | Trait.RAGGED):
            if not any(map(_counts, all_uses)):
                yield Diagnostic("readings.size-or-determinant", bars.span, name=text)
        elif _may_be_norm(array, all_uses):
            yield Diagnostic("readings.norm-or-length", bars.span, name=text)


def _counts(use: Use) -> bool:
    """Whether the value serves as a number of entries."""
    if isinstance(use.user, tree.Compare):
        return all(each.kind is INTEGER for each in use.user.operands)
    is_divisor = use.is_operation("/") and use.is_operand(1)
    return is_divisor or isinstance(use.user, tree.Steps | tree.Entry | tree.Slice | tree.Allocate)


def _may_be_norm(array: tree.Expression, all_uses: list[Use]) -> bool:
    """As in `|u − v|` and `v / |v|`, or round a vector where nothing shows that its size is meant."""
    if isinstance(array, tree.Elementwise):
        return True
    quotients = (use.user for use in all_uses if isinstance(use.user, tree.Elementwise))
    if any(each.form.name == "/" and tree.same_place(each.operands[0], array) for each in quotients):
        return True
    is_vector = is_array(array.kind) and array.kind.has(Trait.VECTOR) and not array.kind.has(Trait.GROWS)
    return is_vector and not any(_counts(use) or isinstance(use.user, tree.Elementwise) for use in all_uses)
