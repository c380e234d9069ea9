"""Finds whether a procedure only looks at an array of scalars, though it may write to copies of it."""

from pseudo.core import tree
from pseudo.core.kinds import is_number
from pseudo.core.program import Function, Variable
from pseudo.library import BUILTINS


def only_looks_at(function: Function, parameter: Variable) -> bool:
    """Whether no call of it can change, or keep, the array that it is given as `parameter`."""
    pending, seen = [(function, parameter)], {parameter}
    while pending:
        function, parameter = pending.pop()
        for statement in tree.statements(function.body):
            written = tree.written_places(statement)
            walked = statement.items if isinstance(statement, tree.For) else None
            for expression in statement.expressions():
                if _reads(expression, parameter) and expression is not walked:
                    return False
                for user in expression.walk():
                    for place, operand in enumerate(user.operands):
                        if not _reads(operand, parameter):
                            continue
                        if isinstance(user, tree.Invoke):
                            onward = user.function.parameters[place - user.through]
                            pending += [(user.function, onward)] * (onward not in seen)
                            seen.add(onward)
                        elif user in written or not _takes_a_look(user, place):
                            return False
    return True


def _reads(value: tree.Expression, variable: Variable) -> bool:
    return isinstance(value, tree.Read) and value.variable is variable


def _takes_a_look(user: tree.Expression, place: int) -> bool:
    if isinstance(user, tree.Operation):
        return user.form in BUILTINS["copy"].forms or (is_number(user.kind) and not user.form.effect)
    return isinstance(user, tree.Entry | tree.Reduce) and place == 0
