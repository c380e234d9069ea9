"""Compiles what a sweep measures into the program, so that a run gives back nothing else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pseudo.analysis.files import File
from pseudo.analysis.mentions import mentions_in
from pseudo.api.compilation import Compilation
from pseudo.catalogue import lines, listed, words
from pseudo.core.kinds import ANY, BOOLEAN, Kind, describe, is_array, is_number, is_table, levels
from pseudo.diagnostics import PseudoError, did_you_mean, fault, nearest
from pseudo.engines.running import deep_recursion
from pseudo.lowering.names import snake_case
from pseudo.source import Source, Span
from pseudo.syntax import nodes
from pseudo.syntax.names import as_written, fold
from pseudo.syntax.parser import parse_expression

MEASURE_SOURCE = "<measure>"
_BLOCKS = ("body", "then", "otherwise")


def default_measures(compilation: Compilation, among: Sequence[str] = ()) -> list[str]:
    """With `among`, the results that those measures do not name are passed over."""
    inputs = () if compilation.program.names_results else dict(compilation.request.inputs)
    kinds = {name: kind for name, kind in compilation.summary.result_kinds.items() if name not in inputs}
    if among:
        kinds = {name: kind for name, kind in kinds.items() if name in among or f"mean({name})" in among}
    for record in ("errors", "returns"):
        if record in kinds and _is_vector(kinds[record]):
            return [f"mean({record})"]
    for wanted in (_is_scalar, _is_vector, lambda kind: kind is ANY):
        if names := [name for name, kind in kinds.items() if wanted(kind)]:
            return names
    detail = words("sweeps.its-results", names=listed(kinds)) if kinds else ""
    raise fault("sweeps.no-number", detail=detail, file=compilation.file.source.name)


def check_kinds(compilation: Compilation, measures: Sequence[str]) -> None:
    for text, kind in zip(measures, compilation.summary.result_kinds.values(), strict=False):
        if not (_is_scalar(kind) or _is_vector(kind) or kind is ANY):
            fix = words("sweeps.flatten", measure=text) if len(levels(kind)) > 1 else ""
            raise fault("sweeps.wrong-measure", fix=fix, measure=text, kind=describe(kind))


def _is_scalar(kind: Kind) -> bool:
    return is_number(kind) or kind is BOOLEAN


def _is_vector(kind: Kind) -> bool:
    return (is_array(kind) or is_table(kind)) and (_is_scalar(kind.element) or kind.element is ANY)


def with_measures(file: File, measures: Sequence[str]) -> File:
    """Returns the program, changed to return the measures in place of its results."""
    variables = [mention.name.text for mention in mentions_in(file.body)]
    procedures = [each.name.text for used in (file, *file.uses.values()) for each in used.procedures]

    def ending(end: nodes.Return) -> Iterator[nodes.Statement]:
        results: dict[str, nodes.Expression] = {}
        for place, part in enumerate(_parts(end.value)):
            if isinstance(part, nodes.Name | nodes.Field):
                results[as_written(part.text) if isinstance(part, nodes.Name) else part.name.text] = part
            else:
                name = results[" ".join(part.span.text.split())] = nodes.Name(part.span, f"result {place}")
                yield nodes.Assign(part.span, (name,), part)
        names = []
        for place, text in enumerate(measures):
            value = _measure(text, results, [*variables, *procedures])
            names.append(nodes.Name(value.span, f"measure {place}"))
            yield nodes.Assign(value.span, (replace(names[-1]),), value)
        yield nodes.Return(end.span, nodes.Collection(end.span, "(", tuple(names)))

    with deep_recursion():
        ends: list[nodes.Return] = []
        body = _with_endings(file.body, ending, ends)
        if not any(end.value for end in ends):
            body += tuple(ending(nodes.Return(Span(file.source, 0, 0), None)))
    return file.with_body(body)


def _with_endings(
    block: nodes.Block, ending: Callable[[nodes.Return], Iterator[nodes.Statement]], found: list[nodes.Return]
) -> nodes.Block:
    statements: list[nodes.Statement] = []
    for each in block:
        if isinstance(each, nodes.Return):
            found.append(each)
            statements += ending(each)
        elif isinstance(each, nodes.Procedure) or not (names := [n for n in _BLOCKS if hasattr(each, n)]):
            statements.append(each)
        else:
            inner: dict[str, Any] = {n: _with_endings(getattr(each, n), ending, found) for n in names}
            statements.append(replace(each, **inner))
    return tuple(statements)


def _parts(returned: nodes.Expression | None) -> tuple[nodes.Expression, ...]:
    while isinstance(returned, nodes.Group):
        returned = returned.inner
    if isinstance(returned, nodes.Collection) and returned.bracket == "(":
        return returned.items
    return (returned,) if returned else ()


def _measure(text: str, results: dict[str, nodes.Expression], known: list[str]) -> nodes.Expression:
    source = Source(text, MEASURE_SOURCE)
    if text in results:
        named: nodes.Expression = _copy(results[text], Span(source, 0, len(source.text)))
        return named
    # As elsewhere, `theta` may stand for θ.
    meanings = {snake_case(name): value for name, value in results.items() if not name.isascii()}
    meanings = {key: value for key, value in meanings.items() if key not in map(fold, known)}
    # A result is not always the variable of its name: a pasted box's V leaves out the terminal state.
    meanings |= {fold(name): value for name, value in results.items() if getattr(value, "text", "") != name}

    def substitute(node: Any) -> Any:
        if isinstance(node, nodes.Name):
            return _copy(meanings[fold(node.text)], node.span) if fold(node.text) in meanings else node
        if isinstance(node, nodes.Field):
            return replace(node, owner=substitute(node.owner))
        return _rebuilt(node, substitute)

    measure: nodes.Expression = substitute(parse_expression(source, [*known, *results, *meanings]))
    return measure


def _copy(node: Any, span: Span) -> Any:
    """Nodes are told apart by identity, so none may stand in two places."""
    twin = _rebuilt(node, lambda part: _copy(part, span))
    return replace(twin, span=span) if isinstance(twin, nodes.Node) else twin


def _rebuilt(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, nodes.Node):
        return replace(value, **{name: change(part) for name, part in vars(value).items()})
    return tuple(map(change, value)) if type(value) is tuple else value


def with_results_named(error: PseudoError, compilation: Compilation) -> PseudoError:
    """Adds the program's results to a fault in a measure, so that the user sees what there is to measure."""
    first, *others = error.diagnostics
    if not first.span or first.span.source.name != MEASURE_SOURCE:
        return error
    names = list(compilation.summary.result_kinds)
    results = words("sweeps.results-of", file=compilation.file.source.name, names=listed(names))
    guess = None if first.span.text in names else nearest(first.span.text, names)
    detail = lines(filter(None, (first.detail, results)))
    fix = did_you_mean(guess) or words("sweeps.measure-a-result")
    return PseudoError(first.amended(detail=detail, fix=fix), *others)
