"""Looks over the typed program for the forms whose reading depends on kinds, or on other lines."""

from collections.abc import Iterator
from itertools import combinations

from pseudo.analysis.inference import Inference
from pseudo.analysis.readings import ends, equality, lists, mathematics, slips
from pseudo.analysis.uses import Uses
from pseudo.core.kinds import NEVER
from pseudo.core.program import Function
from pseudo.diagnostics import Diagnostic
from pseudo.syntax import nodes


def review(inference: Inference, uses: Uses) -> Iterator[Diagnostic]:
    """Gives errors and warnings, for a program in which inference found no fault."""
    main = inference.main
    is_called_from_outside = bool(inference.optional_result or inference.entries)

    def kinds_are_fixed(function: Function) -> bool:
        """Whether no other run of this file could pass the function values of other kinds."""
        if function is main.function:
            return not main.given
        return function.unit is main.function.unit and not (
            is_called_from_outside or main.scope.inputs or main.given
        )

    yield from equality.never_equal(uses, kinds_are_fixed)
    yield from equality.keys_or_values(uses)
    yield from mathematics.check(uses)
    yield from ends.settle(inference, uses)
    yield from lists.changed_by_a_number(uses)
    yield from _fields_in_two_cases(inference)
    for cx in inference.live:
        yield from slips.check(cx, uses)


def names_in_two_cases(inference: Inference) -> Iterator[Diagnostic]:
    for module in dict.fromkeys(inference.module_of.values()):
        for scope in module.all_scopes:
            for clash in scope.spellings.clashes:
                bindings = [scope.find(spelling.text) for spelling in clash]
                forms = (cx for cx in inference.live if cx.scope is scope)
                kinds = [[cx.variable(each).kind if each else NEVER for each in bindings] for cx in forms]
                if not all(clash.is_settled(pair) for pair in kinds or [[NEVER, NEVER]]):
                    yield clash.refusal()


def _fields_in_two_cases(inference: Inference) -> Iterator[Diagnostic]:
    reads = {(name.span.source, name.text, name.span.line) for name in inference.field_reads}
    spellings: dict[tuple[object, str], dict[str, nodes.Name]] = {}
    read_spellings = {read[:2] for read in reads}
    for name, key in inference.field_writes.items():
        source = name.span.source
        # A line that only updates its own spelling is no sign of a second field.
        if (source, name.text) in read_spellings and (source, name.text, name.span.line) not in reads:
            spellings.setdefault((source, key), {}).setdefault(name.text, name)
    for names in spellings.values():
        for first, second in combinations(names.values(), 2):
            yield Diagnostic(
                "readings.fields-in-two-cases", second.span, first=first.text, second=second.text
            )
