"""Finds the spellings that the formatter can rewrite without changing what a program means."""

import re
from collections.abc import Iterator

from pseudo.syntax import keywords
from pseudo.syntax import nodes as n
from pseudo.syntax.expression_printer import PRODUCT, SUM, binding
from pseudo.syntax.names import fold


def updates(program: n.Program) -> Iterator[tuple[n.Node, n.Node]]:
    """Rewrites `x += e` as `x ← x + e`, unless finding `x` twice would call something twice."""
    procedures = (statement for statement in program.body if isinstance(statement, n.Procedure))
    kept = {update for procedure in procedures for update in _may_be_in_place(procedure)}
    for node in program.walk():
        if isinstance(node, n.Update) and node not in kept and not any(map(_may_call, node.target.walk())):
            value = node.value
            if binding(value) <= (SUM if node.operator in "+-" else PRODUCT):
                value = n.Group(value.span, value)
            total = n.Binary(node.span, node.operator, node.target, value)
            yield node, n.Assign(node.span, (node.target,), total, comment=node.comment)


def _may_be_in_place(procedure: n.Procedure) -> Iterator[n.Update]:
    """`w += g` on a vector parameter may be meant to change the caller's, which `w ← w + g` never does."""
    names = {fold(parameter.name.text) for parameter in procedure.parameters}
    for node in procedure.walk():
        match node:
            case n.Comparison(operands=values) | n.Apply(bracket="[", arguments=values):
                names -= {fold(value.text) for value in values if isinstance(value, n.Name)}
            case n.Return(value=n.Name(text=text)):
                names.discard(fold(text))
    for node in procedure.walk():
        if isinstance(node, n.Update) and isinstance(node.target, n.Name) and fold(node.target.text) in names:
            yield node


def _may_call(node: n.Node) -> bool:
    return isinstance(node, n.Apply) and node.bracket != "["


def fields(program: n.Program) -> Iterator[tuple[n.Node, n.Node]]:
    """Rewrites `x.f` and `length(A)` as `f[x]` and `length[A]`, wherever those can only mean a field."""
    assigned = {"length", *(_field_key(target) for target in _targets(program))}
    procedures = [statement for statement in program.body if isinstance(statement, n.Procedure)]
    shared = {fold(s.name.text) for s in program.body if isinstance(s, n.Procedure | n.Parameter)}
    main = n.Program(program.span, tuple(s for s in program.body if not isinstance(s, n.Procedure)))
    uses = any(isinstance(statement, n.Use) for statement in program.body)
    for scope in (main, *procedures):
        taken = shared | _variables(scope) | keywords.KEYWORDS | keywords.CONSTANTS.keys() - {"nil"}
        called = {node.head for node in scope.walk() if isinstance(node, n.Apply) and node.bracket == "("}
        called.update(node.call for node in scope.walk() if isinstance(node, n.Call))
        for node in scope.walk():
            if isinstance(node, n.Field) and node not in called:
                key = fold(node.name.text)
                # A Greek letter before a bracket could be a factor.
                if key in assigned and key not in taken and key.isascii():
                    yield node, n.Apply(node.span, node.name, (node.owner,), "[")
            elif isinstance(node, n.Apply) and _is_length(node) and "length" not in taken and not uses:
                yield node, n.Apply(node.span, node.head, node.arguments, "[")


def _is_length(node: n.Apply) -> bool:
    is_named = isinstance(node.head, n.Name) and fold(node.head.text) == "length"
    return is_named and node.bracket == "(" and len(node.arguments) == 1


def _field_key(target: n.Expression) -> str:
    name = (
        target.name if isinstance(target, n.Field) else target.head if isinstance(target, n.Apply) else None
    )
    return fold(name.text) if isinstance(name, n.Name) else ""


def _targets(scope: n.Node) -> Iterator[n.Expression]:
    for node in scope.walk():
        if isinstance(node, n.Assign):
            for target in node.targets:
                yield from target.items if isinstance(target, n.Collection) else (target,)
        elif isinstance(node, n.Update):
            yield node.target
        elif isinstance(node, n.Exchange):
            yield from (node.left, node.right)


def _variables(scope: n.Node) -> set[str]:
    """Gives the names that stand alone somewhere, or have an entry assigned."""
    attached = {
        node.head
        for node in scope.walk()
        if isinstance(node, n.Apply) and (node.bracket == "[" or _is_length(node))
    }
    attached.update(node.name for node in scope.walk() if isinstance(node, n.Field))
    alone = {fold(node.text) for node in scope.walk() if isinstance(node, n.Name) and node not in attached}
    return alone | {_field_key(target) for target in _targets(scope) if isinstance(target, n.Apply)}


def doubtful_hyphens(program: n.Program, has_missing_file: bool) -> set[n.Node]:
    """Finds the subtractions that may be part of a name from a missing file, as in `Time(Merge-Sort)`."""
    names = [node.name for node in program.walk() if isinstance(node, n.Declared | n.Parameter)]
    names += (node.counter for node in program.walk() if isinstance(node, n.For))
    patterns = [*_targets(program), *(node.target for node in program.walk() if isinstance(node, n.ForEach))]
    names += (part for pattern in patterns for part in pattern.walk() if isinstance(part, n.Name))
    given = {"length", *(fold(name.text) for name in names)}
    doubtful: set[n.Node] = set()
    for node in program.walk():
        if isinstance(node, n.Binary) and node.operator == "-":
            at, text = node.left.span.end, node.span.source.text
            before, after = (
                re.search(r"[A-Za-z]\w+$", text[max(0, at - 40) : at]),
                re.match(r"-([A-Za-z]\w+)", text[at : at + 40]),
            )
            if before and after:
                unknown = [fold(word) not in given for word in (before[0], after[1])]
                if all(unknown) or (has_missing_file and any(unknown)):
                    doubtful.add(node)
    return doubtful
