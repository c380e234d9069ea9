"""Tests a variable once, on a line of its own, where that spares the reader several guarded indices."""

from collections.abc import Iterator

from pseudo.core import tree
from pseudo.core.build import compare, literal, read
from pseudo.core.kinds import INTEGER, is_table
from pseudo.core.program import Function, Variable
from pseudo.lowering.arrays import first_of
from pseudo.transforms import flow
from pseudo.transforms.rewriting import rebound
from pseudo.transforms.sums import as_sum

# Each trial follows the function's flow again.
_MOST_NODES, _MOST_TRIALS = 500, 10


class BelowFirst(tree.Fail):
    """This stops the run at an index that the next few lines would be sure to fail on."""


def gather_guards(function: Function) -> None:
    guarded = _count_guarded(function)
    if guarded < 2 or sum(1 for _ in tree.expressions(function.body)) > _MOST_NODES:
        return
    trials = [(block, *found) for block in tree.blocks(function.body) for found in _sure_indices(block)]
    for block, start, variable, least in trials[:_MOST_TRIALS]:
        span, place = start.span, block.index(start)
        failure = BelowFirst(span, [literal(span, "index below the array's first")])
        block.insert(
            place, tree.If(span, compare(read(span, variable), "<", literal(span, least)), [failure], [])
        )
        flow.annotate(function)
        if (left := _count_guarded(function)) <= guarded - 2:
            guarded = left
        else:
            del block[place]
            flow.annotate(function)


def _is_guarded(part: tree.Expression) -> bool:
    if not isinstance(part, tree.Entry) or part.above_first or is_table(part.operands[0].kind):
        return False
    return first_of(part.operands[0].kind) is not None and part.operands[1].kind is INTEGER


def _count_guarded(function: Function) -> int:
    return sum(map(_is_guarded, tree.expressions(function.body)))


def _sure_indices(block: tree.Block) -> Iterator[tuple[tree.Statement, Variable, int]]:
    """Yields each line after which a variable is sure to be an index, and the least that it may be."""
    start, since = 0, dict[Variable, int]()
    for place, statement in enumerate(block):
        if isinstance(statement, tree.Comment):
            start += start == place
            continue
        is_plain = not any(map(tree.has_effects, statement.expressions()))
        is_first_test = not isinstance(statement, tree.Repeat) and len(tree.written_places(statement)) < 2
        is_swap = isinstance(statement, tree.Assign) and not rebound([statement])
        for expression in statement.expressions() if is_plain and (is_first_test or is_swap) else ():
            for entry in filter(_is_guarded, tree.always_reached(expression)):
                total = as_sum(entry.operands[1])
                for variable, factor in total.terms if total and len(total.terms) == 1 else ():
                    if total and isinstance(variable, Variable) and factor == 1:
                        least = (first_of(entry.operands[0].kind) or 0) - total.constant
                        yield block[max(start, since.get(variable, 0))], variable, least
        since |= dict.fromkeys(rebound([statement]), place + 1)
        is_quiet = all(
            isinstance(each, tree.Assign | tree.If | tree.Comment) for each in tree.statements([statement])
        )
        if not is_quiet or any(map(tree.has_effects, tree.expressions([statement]))):
            start = place + 1
