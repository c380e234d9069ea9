"""Names as values, calls of procedures, and files made into objects."""

import math
from collections.abc import Sequence

from pseudo.analysis import fields
from pseudo.analysis.context import Context
from pseudo.analysis.files import File
from pseudo.analysis.headers import keeps_numbering
from pseudo.analysis.indexing import is_cross_section
from pseudo.analysis.mentions import setting
from pseudo.analysis.operations import stuck
from pseudo.analysis.readings import types
from pseudo.analysis.rules import CONSTANTS, unknown_name
from pseudo.core import tree
from pseudo.core.build import literal
from pseudo.core.kinds import NEVER, SYMBOL, Container, HostKind, ProcedureKind, Trait, UnitKind, is_array
from pseudo.diagnostics import nearest
from pseudo.library import BUILTINS
from pseudo.library.declaration import element_of
from pseudo.source import Span
from pseudo.syntax import nodes
from pseudo.syntax.names import fold


def name_as_value(cx: Context, name: nodes.Name) -> tree.Expression:
    span, key = name.span, fold(name.text)
    binding = cx.scope.bindings.get(name)
    if binding and (binding.has_own_value or cx.variable(binding).kind is not NEVER or key not in CONSTANTS):
        return cx.place(span, binding)
    if key in cx.module.procedures or key in cx.module.used_procedures:
        return procedure_named(cx, name)
    if key in cx.module.file.uses:
        return make_object(cx, span, cx.module.file.uses[key], ())
    if key in cx.module.symbols:
        return tree.Symbol(span, SYMBOL, [], cx.module.symbols[key])
    if key in CONSTANTS and cx.module.takes_pi_as_input:
        detail = f"The heading names {name.text} as an input, so it is not 3.14159… here."
        return cx.refuse(
            f"{name.text} has no value", span, detail, f"assign it, or write `parameter {name.text}`"
        )
    if key in CONSTANTS:
        return literal(span, math.pi)
    if key in BUILTINS and (kind := cx.inference.builtin_as_procedure(key)):
        return tree.ProcedureValue(span, kind, [])
    return cx.report(unknown_name(name, cx.scope, cx.module), span)


def procedure_named(cx: Context, name: nodes.Name) -> tree.Expression:
    span, key, unit = name.span, fold(name.text), cx.function.unit
    if procedure := cx.module.procedures.get(key):
        return tree.ProcedureValue(
            span, ProcedureKind(procedure, unit), [cx.this(span)] if unit.is_object else []
        )
    (file, procedure), *others = cx.module.used_procedures[key]
    if others:
        title = f"both {file.name} and {others[0][0].name} define {name.text}"
        return cx.refuse(title, span, fix="rename one, or use only one of the files")
    return tree.ProcedureValue(span, ProcedureKind(procedure, cx.inference.library(file)), [])


def invoke(
    cx: Context,
    span: Span,
    callee: ProcedureKind,
    through: tree.Expression,
    arguments: list[tree.Expression],
    needs_value: bool,
) -> tree.Expression:
    procedure = callee.procedure
    name, wanted = procedure.name.text, [parameter.name.text for parameter in procedure.parameters]
    if len(arguments) != len(wanted):
        title = (
            f"{name} takes {len(wanted)} argument{'s' * (len(wanted) != 1)}, but is given {len(arguments)}"
        )
        return cx.refuse(title, span, f"It is defined as {name}({', '.join(wanted)}), at {procedure.span}.")
    arguments = [
        types.held_as(cx, parameter.type, parameter.name.text, argument)
        for parameter, argument in zip(procedure.parameters, arguments, strict=True)
    ]
    if waiting := stuck(arguments):
        return waiting
    for parameter, argument in zip(procedure.parameters, arguments, strict=True):
        if is_cross_section(argument) and isinstance(entry := argument.operands[1], tree.Entry):
            if isinstance(row := entry.operands[0].kind, Container):
                cx.lattice.put(row, element_of(cx, argument.kind))  # The column is written back.
        if keeps_numbering(parameter) and isinstance(argument, tree.Slice) and len(argument.operands) == 3:
            argument.keeps_numbering = True
            if is_array(argument.kind):
                cx.lattice.mark(argument.kind, Trait.BOUNDED)
                argument.kind = Container(argument.kind.store, None)
    for place, parameter in enumerate(procedure.parameters):
        if parameter.bounds:
            arguments[place] = cx.as_array(arguments[place], len(parameter.bounds))
    function = cx.inference.specialise(callee, [argument.kind for argument in arguments])
    if needs_value and not function.returns_value:
        fix = f"end {name} with `return …`, or call it on a line of its own"
        return cx.refuse(f"{name} returns no value", span, fix=fix)
    route = through.operands if isinstance(through, tree.ProcedureValue) else [through]
    return tree.Invoke(span, function.result, [*route, *arguments], function, bool(route), needs_value)


def call_host(
    cx: Context, node: nodes.Apply, owner: tree.Expression, host: HostKind, name: nodes.Name
) -> tree.Expression:
    arguments = [cx.expression(argument) for argument in node.arguments]
    for method, count, result in host.methods:
        if fold(method) == fold(name.text):
            if count != len(arguments):
                return cx.refuse(
                    f"{name.text} takes {count} arguments, but is given {len(arguments)}", node.span
                )
            return stuck(arguments) or tree.DynamicCall(node.span, result, [owner, *arguments], method, False)
    return fields.no_member(cx, host, name, host.member_names)


def make_object(
    cx: Context, span: Span, file: File, arguments: Sequence[nodes.Expression]
) -> tree.Expression:
    """`random_walk(5)`: the arguments set the file's inputs, in order or by name."""
    inputs = {fold(each.name.text): each for each in file.inputs}
    by_spelling = {each.name.text: each for each in file.inputs}
    given: dict[nodes.Parameter, tree.Expression] = {}
    if len(arguments) > len(file.inputs):
        detail = f"Its inputs are {', '.join(by_spelling)}." if inputs else ""
        return cx.refuse(
            f"{file.name} takes at most {len(file.inputs)}, but is given {len(arguments)}", span, detail
        )
    for parameter, argument in zip(file.inputs, arguments, strict=False):
        if pair := setting(argument):
            name, argument = pair
            if not (named := by_spelling.get(name.text) or inputs.get(fold(name.text))):
                guess = nearest(name.text, by_spelling)
                detail, fix = (
                    f"Its inputs are {', '.join(by_spelling)}.",
                    f"did you mean {guess}?" if guess else "",
                )
                return cx.refuse(f"{file.name} has no input {name.text}", name.span, detail, fix)
            parameter = named
        given[parameter] = cx.expression(argument)
    for parameter in file.inputs:
        if parameter not in given and parameter.default is None:
            # An input with no default comes from the variable of that name where the object is made.
            if not (binding := cx.scope.find(parameter.name.text)):
                fix = f"write `{file.name}({parameter.name.text} = …)`"
                return cx.refuse(f"{file.name} needs a value for {parameter.name.text}", span, fix=fix)
            given[parameter] = cx.place(span, binding)
    ordered = {parameter: given[parameter] for parameter in file.inputs if parameter in given}
    if waiting := stuck(ordered.values()):
        return waiting
    function = cx.inference.constructor(file, {parameter: value.kind for parameter, value in ordered.items()})
    if function is None:
        return cx.refuse(f"{file.name} is made from itself without end", span)
    return tree.Invoke(span, UnitKind(function.unit), list(ordered.values()), function)
