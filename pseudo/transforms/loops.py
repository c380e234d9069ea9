"""Writes a big operator out as the loop that it stands for."""

from pseudo.building.builder import TreeBuilder
from pseudo.core import tree
from pseudo.core.build import assign, clone, compare, literal, read, temporary
from pseudo.core.kinds import BOOLEAN, INTEGER, NUMBER, REAL, Container, is_array, is_number
from pseudo.transforms.hoisting import Hoister, negated


def as_loop(hoister: Hoister, build: TreeBuilder, reduce: tree.Reduce, out: tree.Block) -> tree.Expression:
    span, operator, (items, body) = reduce.span, reduce.operator, reduce.operands
    items = hoister.value(items, out)
    index = read(span, reduce.index)
    result = temporary(
        span, {"Σ": "total", "Π": "product", "[": "entries"}.get(operator, "best"), reduce.kind
    )
    found = temporary(span, "found", BOOLEAN)
    after: tree.Block = []
    if operator == "[":
        items = hoister.hold(items, out)
        place = temporary(span, "place", INTEGER)
        first = literal(span, reduce.kind.first if isinstance(reduce.kind, Container) else 1)
        out.append(
            assign(result, tree.Allocate(span, reduce.kind, [first, _count(build, items), literal(span, 0)]))
        )
        out.append(assign(place, clone(first)))
        entry = tree.Entry(span, body.kind, [clone(result), clone(place)], True, True)
        inside: tree.Block = [assign(entry, body), assign(place, build.plus(clone(place), 1))]
    elif operator in "ΣΠ":
        sign, start = ("+", 0) if operator == "Σ" else ("⊙", 1)

        def combine(left: tree.Expression, right: tree.Expression) -> tree.Statement:
            combined = build.operate(span, sign, left, right)
            combined.kind = reduce.kind if is_array(reduce.kind) else combined.kind
            return assign(result, combined)

        if is_array(reduce.kind):
            term = temporary(span, "term", body.kind)
            either = tree.If(
                span,
                clone(found),
                [combine(clone(result), clone(term))],
                [combine(literal(span, start), clone(term))],
            )
            out.append(assign(found, literal(span, False)))
            inside = [assign(term, body), either, assign(found, literal(span, True))]
            after = [_fail_unless(found, tree.failure("faults.no-terms", span))]
        else:
            out.append(assign(result, literal(span, float(start) if reduce.kind is REAL else start)))
            inside = [combine(clone(result), body)]
    else:
        term = temporary(span, "term", body.kind)
        best = temporary(span, "best term", body.kind) if operator.startswith("arg") else result
        out.append(assign(found, literal(span, False)))
        out += [
            assign(each, literal(span, 0)) for each in dict.fromkeys([result, best]) if is_number(each.kind)
        ]
        beats = compare(clone(term), ">" if operator.endswith("max") else "<", clone(best))
        test = tree.Logical(span, BOOLEAN, [negated(clone(found)), beats], "or")
        keep: tree.Block = [assign(best, clone(term))]
        if best is not result:
            keep.append(assign(result, clone(index)))
        inside = [assign(term, body), tree.If(span, test, keep, []), assign(found, literal(span, True))]
        after = [_fail_unless(found, tree.failure("run.nothing-to-choose", span, operator=operator))]
    out += [tree.For(span, hoister.block(inside), index, items), *after]
    return result


def _fail_unless(found: tree.Expression, failure: tree.Fail) -> tree.Statement:
    return tree.If(found.span, negated(clone(found)), [failure], [])


def _count(build: TreeBuilder, items: tree.Expression) -> tree.Expression:
    span = items.span
    if not isinstance(items, tree.Steps):
        return build.operate(span, "length", clone(items))
    first, last, step = map(clone, items.operands)
    gaps = build.operate(span, "/", build.operate(span, "-", last, first), step)
    if step.kind in (REAL, NUMBER):
        gaps = build.operate(span, "+", gaps, literal(span, 1e-9))
    return build.operate(span, "max", build.plus(build.operate(span, "floor", gaps), 1), literal(span, 0))
