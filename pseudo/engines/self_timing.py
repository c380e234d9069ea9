"""Makes code look at the clock itself, for a time limit where there is no thread or timer to wake it.

Only a loop or a recursion can go on for long, so it looks at each turn of a loop and at each call. Tracing
would do the same with no change to the code, but at about ten times the cost.
"""

import ast
import time
from copy import deepcopy
from functools import cache
from inspect import getsource
from itertools import islice
from typing import Any

from pseudo import runtime
from pseudo.engines.running import DEADLINE, TimeIsUp

# These classes call functions that recur, so they need twins too. No value is an instance of one.
_WALKERS = ("LinkedObjects",)


def _time_is_up() -> None:
    raise TimeIsUp


# No program can spell these names, since they hold spaces.
CLOCK_NAMES = {"time now": time.monotonic, "the deadline": DEADLINE, "time is up": _time_is_up}


def with_clock_checks(module: ast.Module) -> ast.Module:
    """Returns a copy that needs `CLOCK_NAMES`. Each check has its loop's line, for the message to name."""
    module = deepcopy(module)
    for node in list(ast.walk(module)):
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            node.body.insert(0, ast.copy_location(ast.Expr(_check()), node))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _check())
    return ast.fix_missing_locations(module)


def _check() -> ast.expr:
    now, deadline, stop = (ast.Name(name, ast.Load()) for name in CLOCK_NAMES)
    is_early = ast.Compare(ast.Call(now, [], []), [ast.Lt()], [ast.Attribute(deadline, "at", ast.Load())])
    return ast.BoolOp(ast.Or(), [is_early, ast.Call(stop, [], [])])


@cache
def self_timed_helpers() -> dict[str, Any]:
    """Returns twins of the runtime's functions, in which those that recur look at the clock.

    They can take for ever on a small value, such as the one that sixty of `A ← [A, A]` make.
    """
    names: dict[str, Any] = dict(CLOCK_NAMES)
    functions: list[ast.FunctionDef | ast.ClassDef] = []
    # The last module needs NumPy, and has no recursion.
    for module in islice(runtime.modules(), len(runtime.MODULES) - 1):
        names |= vars(module)
        for each in ast.parse(getsource(module)).body:
            if isinstance(each, ast.FunctionDef) or (
                isinstance(each, ast.ClassDef) and each.name in _WALKERS
            ):
                functions.append(each)
    for function in functions:
        definition = ast.Module([function], [])
        recurs = any(isinstance(node, ast.Name) and node.id == function.name for node in ast.walk(function))
        exec(compile(with_clock_checks(definition) if recurs else definition, "<runtime>", "exec"), names)
    return {function.name: names[function.name] for function in functions}
