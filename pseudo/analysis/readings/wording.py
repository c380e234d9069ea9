"""The forms with two readings that show without knowing any kinds."""

import re
import unicodedata
from collections.abc import Iterator

from pseudo.analysis.headers import constant
from pseudo.analysis.mentions import READING, Mention, Role
from pseudo.analysis.modules import Module
from pseudo.analysis.scopes import Binding, Scope
from pseudo.diagnostics import Diagnostic
from pseudo.syntax import nodes
from pseudo.syntax.names import fold

_REQUEST = re.compile(r".*input.*|read-?_?(line|ln|int|char|key)?|keyboard|stdin|random|rand|rnd|now|today")
_SUBSCRIPTED = re.compile(r"([^\W\d_][′\u0300-\u036f]*)(?:_([^\W_]+)|([₀-₉ₐ-ₜᵢ-ᵪⱼ]+))")


def check(module: Module) -> Iterator[Diagnostic]:
    yield from _requests_for_input(module)
    main = [statement for statement in module.file.body if not isinstance(statement, nodes.Procedure)]
    for scope, block in ((module.top, main), *((s, p.body) for p, s in module.scopes.items())):
        statements = list(nodes.statements(block))
        yield from filter(None, map(_direction, statements))
        yield from _sets_with_repeats(statements, scope)
        yield from _subscripts(statements, scope)
        yield from _constants(scope)
    for procedure, scope in module.scopes.items():
        yield from _references(procedure, scope)


def _requests_for_input(module: Module) -> Iterator[Diagnostic]:
    """A symbol that is never compared, and is named like a source of values, is no symbol."""
    for key in filter(_REQUEST.fullmatch, module.symbols):
        found = [m for scope in module.all_scopes for m in scope.mentions if fold(m.name.text) == key]
        if not any(isinstance(mention.parent, nodes.Comparison) for mention in found):
            name = found[0].name
            fix = "for a random number, write `random()`" if key.startswith("r") and "rea" not in key else ""
            fix = fix or "write `parameter n`, and give it on the command line, as in n=3"
            detail = "A word in capitals stands only for itself, and nothing waits for input."
            yield Diagnostic(f"{name.text} seems to ask for a value", name.span, detail, fix)


def _direction(loop: nodes.Statement) -> Diagnostic | None:
    """`for i ← n to 1` counts down in some books, and runs no turn in others."""
    if isinstance(loop, nodes.ForEach) and isinstance(loop.items, nodes.Range):
        first, last, step, downward = loop.items.first, loop.items.last, None, False
    elif isinstance(loop, nodes.For):
        first, last, step, downward = loop.first, loop.last, loop.step, loop.downward
    else:
        return None
    low, high = (last, first) if downward else (first, last)
    if step and (constant(step) or 0) <= 1:
        return None
    if not _seems_reversed(low, high, has_step=bool(step)):
        return None
    a, b = first.span.text, last.span.text
    meant, written = ("to", "downto") if downward else ("downto", "to")
    fix = f"to count {'up' if downward else 'down'}, write `{a} {meant} {b}`\n"
    fix += f"to run no turn when {a} is past {b}, write `{a} {written} {b} by 1`"
    title = f"this loop could count {'up' if downward else 'down'}, or not run at all"
    return Diagnostic(title, first.span.to(last.span), fix=fix)


def _seems_reversed(low: nodes.Expression, high: nodes.Expression, has_step: bool) -> bool:
    start, end = constant(low), constant(high)
    if end is None:
        return False
    if start is not None:
        return start > end + 1
    while isinstance(low, nodes.Group) or (isinstance(low, nodes.Binary) and constant(low.right) is not None):
        low = low.inner if isinstance(low, nodes.Group) else low.left
    is_negated = isinstance(low, nodes.Unary) and low.operator == "-"
    if has_step or is_negated or (isinstance(low, nodes.Binary) and constant(low.left) is not None):
        return False
    is_size = fold(low.span.text) == "n" or re.search(r"\b(len|length|size)\b|^\|", fold(low.span.text))
    return end in (0, 1) or (end == 2 and bool(is_size))


def _sets_with_repeats(statements: list[nodes.Statement], scope: Scope) -> Iterator[Diagnostic]:
    for statement in statements:
        if isinstance(statement, nodes.Assign):
            target, values = statement.targets[0], [statement.value]
            if isinstance(target, nodes.Name) and any(map(_is_set_operand, scope.bindings[target].mentions)):
                continue
        elif isinstance(statement, nodes.ForEach):
            values = [statement.items]
        elif isinstance(statement, nodes.Call | nodes.Print | nodes.Return | nodes.Parameter):
            values = [part for part in statement.children() if isinstance(part, nodes.Expression)]
            values = [part for part in values if isinstance(part, nodes.Apply)]
        else:
            continue
        while values:
            match values.pop():
                case nodes.Apply(arguments=parts):
                    values += parts
                case nodes.Collection(bracket="{") as braces if _has_repeat(braces):
                    fix = "for an array, write square brackets\nfor a set, write each member once"
                    detail = "A set would keep one of each value, in sorted order."
                    yield Diagnostic("these braces could make a set, or an array", braces.span, detail, fix)
                case nodes.Collection(items=parts):
                    values += parts


def _is_set_operand(mention: Mention) -> bool:
    parent = mention.parent
    return isinstance(parent, nodes.Binary) and parent.operator in ("∪", "∩")


def _has_repeat(braces: nodes.Collection) -> bool:
    numbers = [value for item in braces.items if (value := constant(item)) is not None]
    values = [*numbers, *(item.value for item in braces.items if isinstance(item, nodes.Text))]
    return len(set(values)) < len(values)


def _subscripts(statements: list[nodes.Statement], scope: Scope) -> Iterator[Diagnostic]:
    """`R_k` is a plain name, so it must not be used as if it were a different variable for each k."""
    families: dict[str, dict[str, Binding]] = {}
    for binding in scope.variables.values():
        if match := _SUBSCRIPTED.fullmatch(binding.name):
            subscript = unicodedata.normalize("NFKC", match[2] or match[3])
            families.setdefault(match[1], {})[subscript] = binding
    for letter, family in families.items():
        numbered = [m for subscript, each in family.items() if subscript.isdecimal() for m in each.mentions]
        for subscript, binding in family.items():
            if read := _read_as_entry(binding, subscript, numbered, statements, scope):
                fix = f"for an entry, write `{letter}[{subscript}]` everywhere\nfor one variable, rename it"
                detail = f"{binding.name} is one name, which holds only the value that it was given last."
                yield Diagnostic(
                    f"{binding.name} could be an entry of {letter}, or a name", read.span, detail, fix
                )


def _read_as_entry(
    binding: Binding, subscript: str, numbered: list[Mention], statements: list[nodes.Statement], scope: Scope
) -> nodes.Name | None:
    counters = [m for m in scope.mentions if m.name.text == subscript and m.role not in READING]
    writes = {m.name for m in binding.mentions if m.role in (Role.ASSIGN, Role.LET)}
    reads = [m for m in binding.mentions if m.role in READING]
    if not counters or not writes:
        return None
    loops = [set(loop.walk()) for loop in statements if isinstance(loop, nodes.LOOPS)]
    loops = [loop for loop in loops if any(counter.name in loop for counter in counters)]
    varies = any(loop & writes for loop in loops)
    for read in reads:
        is_summed = any(index.text == subscript for index in read.within)
        around = [loop for loop in loops if read.name in loop]
        if varies and (is_summed or (around and not any(loop & writes for loop in around))):
            return read.name
    first_write = min(write.span.start for write in writes)
    later = (m.name for m in numbered if m.role in READING and m.name.span.start > first_write)
    return next((name for name in later if varies and not any(name in loop for loop in loops)), None)


def _constants(scope: Scope) -> Iterator[Diagnostic]:
    for binding in scope.variables.values():
        writes = [m.name for m in binding.mentions if m.role is Role.ASSIGN] if binding.is_constant else []
        if len(writes) > 1:
            fix = "use another variable, or remove `const`"
            yield Diagnostic(
                f"{binding.name} is a constant, so it cannot be assigned again", writes[1].span, fix=fix
            )


def _references(procedure: nodes.Procedure, scope: Scope) -> Iterator[Diagnostic]:
    """Marking a parameter as a reference changes nothing, until a line assigns it."""
    for parameter in procedure.parameters:
        mentions = scope.bindings[parameter.name].mentions if parameter.by_reference else []
        if write := next((m.name for m in mentions if m.role in (Role.ASSIGN, Role.LET, Role.COUNTER)), None):
            name = parameter.name.text
            detail = "Arguments pass by value, so this line would change only a copy."
            fix = f"end with `return {name}`, have the caller assign the result, and remove the mark"
            yield Diagnostic(
                f"{name} is marked as passed by reference, which is not supported", write.span, detail, fix
            )
