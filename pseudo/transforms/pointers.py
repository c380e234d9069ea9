"""Says whether a value is fresh, who else can point at it, and what a call may keep or write.

Every pass that changes a container where it lies, or that relies on a copy, asks here. The answers err
towards sharing. They come in two steps:

- `Pointers.trace` looks at one expression, and names the variables that its value may come from.
- `PointerFlow` follows a function from line to line, to learn who else points at what each variable holds.
  What a caller needs of that is the function's `Summary`.
"""

from pseudo.core import tree
from pseudo.core.kinds import ANY, Container, is_block, is_set
from pseudo.core.program import Function, Variable
from pseudo.transforms.container_origins import (
    ANYWHERE,
    NOWHERE,
    SHARED_ROWS,
    Origin,
    Origins,
    Summary,
    Trace,
    holds_pointers,
    rows_in,
    variables_of,
)
from pseudo.transforms.parts import copies_rows, source_of
from pseudo.transforms.pointer_flow import PointerFlow
from pseudo.transforms.rewriting import mentioned


def makes_container(value: tree.Expression) -> bool:
    """Says whether the node itself builds a new array, table, set or tuple, whatever it puts in it."""
    match value:
        case tree.Operation():
            combines_sets = value.form.name in ("∪", "∩", "-") and is_set(value.kind)
            return (
                combines_sets or bool(value.form.makes) or value.form.name in ("copy", "snapshot", "as array")
            )
        case tree.Slice():
            return not value.borrowed
        case tree.Reduce():
            return value.operator == "["
    return isinstance(value, tree.Elementwise | tree.Allocate | tree.Display | tree.Pack)


def only_carries(user: tree.Expression) -> bool:
    """Says whether it passes its operands on as they are, and looks into none of them."""
    return isinstance(user, tree.Invoke | tree.Pack | tree.Choice | tree.Display | tree.Allocate)


def only_looks_at(function: Function, parameter: Variable) -> bool:
    """Says whether no call of it can change, keep or return the array that it is given as `parameter`."""
    summary = Pointers().summary(function)
    return parameter not in variables_of(summary.returned | summary.kept | summary.written)


class Pointers:
    """A function is followed when it is first asked about, so a pass pays only for what it needs."""

    def __init__(self) -> None:
        self._summaries: dict[Function, Summary] = {}
        self._others: dict[tree.Expression, Origins] = {}

    def gives_fresh(self, statement: tree.Statement) -> bool:
        """Says whether it gives one variable a container with no other name. Its rows may be shared."""
        match statement:
            case tree.Assign(targets=[tree.Read()], value=value):
                return holds_pointers(value.kind) and not self.trace(value).may_be
        return False

    def others(self, read: tree.Expression) -> Origins:
        """Returns who else may point at what a variable holds, at a mention that has been followed."""
        return self._others.get(read, frozenset([ANYWHERE]))

    def follow(self, block: tree.Block) -> None:
        """Follows some lines on their own. Whatever they find in a variable may be shared."""
        PointerFlow(self, mentioned(block), self._others).block(block)

    def summary(self, function: Function) -> Summary:
        if function not in self._summaries:
            callees_first: list[Function] = []
            is_recursive = self._discover(function, callees_first, set())
            # A recursion starts from the hope that it shares nothing, and goes round until nothing is added.
            while self._summarise(callees_first) and is_recursive:
                pass
        return self._summaries[function]

    def _discover(self, function: Function, found: list[Function], open_calls: set[Function]) -> bool:
        """Adds to `found` the functions reached that have no summary yet, and says whether any recurs."""
        if function in self._summaries:
            return function in open_calls
        self._summaries[function] = Summary()
        open_calls.add(function)
        calls = (part for part in tree.expressions(function.body) if isinstance(part, tree.Invoke))
        recurs = [self._discover(call.function, found, open_calls) for call in calls]
        open_calls.remove(function)
        found.append(function)
        return any(recurs)

    def _summarise(self, functions: list[Function]) -> bool:
        """Follows each once more, and says whether any summary grew."""
        has_grown = False
        for function in functions:
            old, walk = self._summaries[function], PointerFlow(self, function.parameters, self._others)
            walk.block(function.body)
            new = Summary(old.returned | walk.returned, old.kept | walk.kept, old.written | walk.written)
            self._summaries[function] = new
            has_grown |= new != old
        return has_grown

    def trace(self, value: tree.Expression) -> Trace:
        if not holds_pointers(value.kind):
            return Trace()
        if makes_container(value):
            return Trace(NOWHERE, self._put_in(value))
        match value:
            case tree.Read():
                return Trace(frozenset([Origin(value.variable)]))
            case tree.Entry():
                return Trace(self.rows_of(value.operands[0]) or frozenset([ANYWHERE]))
            case tree.Choice():
                return self._either(value.operands[1:])
            case tree.Slice():
                return self._either(value.operands[:1])
            case tree.Invoke():
                return self._result_of(value)
            case tree.Operation() if value.form.name == "renumber":
                return self._either(value.operands[:1])
        # Whatever else gives a pointer may hand on any that it can reach.
        whole = [each for place, each in enumerate(value.operands) if not _takes_an_entry(value, place)]
        return Trace(self._either(whole).reached.union([ANYWHERE], *map(self.rows_of, value.operands)))

    def rows_of(self, container: tree.Expression) -> Origins:
        """Returns the origins of the containers inside this one. A row never counts as fresh."""
        kind = container.kind
        if not holds_pointers(kind.element if isinstance(kind, Container) else kind):
            return NOWHERE
        trace = self.trace(container)
        rows = rows_in(trace.may_be) | trace.may_hold
        # Only a rectangle has rows that no other array can hold.
        return rows if rows and is_block(kind) else rows | {ANYWHERE}

    def _either(self, values: list[tree.Expression]) -> Trace:
        traces = list(map(self.trace, values))
        return Trace(NOWHERE.union(*(t.may_be for t in traces)), NOWHERE.union(*(t.may_hold for t in traces)))

    def _put_in(self, made: tree.Expression) -> Origins:
        """Returns the pointers that a new container holds."""
        if isinstance(made.kind, Container) and not holds_pointers(made.kind.element):
            return NOWHERE
        match made:
            case tree.Display() | tree.Pack():
                return self._either(made.operands).reached
            case tree.Allocate(fill=tree.Expression() as fill) if holds_pointers(fill.kind):
                return self.trace(fill).reached | {ANYWHERE}  # Every entry points at the one value.
            case tree.Reduce():
                return self._outside(made, self.trace(made.operands[1]).reached)
            case tree.Slice() if len(made.operands) > 1:
                return self.rows_of(made.operands[0])
            case tree.Operation() if made.form.name != "copy" and made.form.makes != "ndarray":
                return NOWHERE.union(*map(self.rows_of, made.operands))
        return NOWHERE

    def _outside(self, reduce: tree.Reduce, origins: Origins) -> Origins:
        """Returns the same origins as seen from outside a big operator, whose index runs through rows."""
        outer = frozenset(origin for origin in origins if origin.variable is not reduce.index)
        return outer if outer == origins else outer | self.rows_of(reduce.operands[0])

    def _result_of(self, call: tree.Invoke) -> Trace:
        returned, kept, _ = self.summary(call.function)
        may_be = self._in_caller(call, returned)
        if ANYWHERE in returned or variables_of(returned) & variables_of(kept):
            may_be |= {ANYWHERE}
        given = self._either(call.arguments).may_hold if variables_of(returned) else NOWHERE
        return Trace(may_be, given | {ANYWHERE} if SHARED_ROWS in returned else given)

    def _in_caller(self, call: tree.Invoke, origins: Origins) -> Origins:
        """Returns those of a summary's origins that are arguments, in the caller's terms."""
        found = NOWHERE
        for parameter, argument in zip(call.function.parameters, call.arguments, strict=True):
            if Origin(parameter) in origins:
                found |= self.trace(argument).may_be
            if Origin(parameter, is_row=True) in origins:
                found |= self.rows_of(argument)
        return found

    def bound_by(self, statement: tree.Statement) -> Origins:
        """Returns what the places that this statement assigns may come to point at, or to hold."""
        if isinstance(statement, tree.For):
            return self.rows_of(statement.items)
        if not isinstance(statement, tree.Assign):
            return NOWHERE
        if isinstance(statement.targets[0], tree.Slice):  # Only the entries are copied in.
            return self.rows_of(statement.value)
        return self.trace(statement.value).reached

    def kept_by(self, statement: tree.Statement) -> Origins:
        """Returns what the calls and built-ins in this statement's own expressions may store for later."""
        parts = [part for expression in statement.expressions() for part in expression.walk()]
        users = [part for part in parts for each in part.operands if holds_pointers(each.kind)]
        kept = NOWHERE.union(*map(self._kept_by, dict.fromkeys(users)))
        for part in reversed(parts) if kept else ():
            if isinstance(part, tree.Reduce):
                kept = self._outside(part, kept)
        return kept

    def _kept_by(self, user: tree.Expression) -> Origins:
        match user:
            case tree.Invoke():
                held = self._either(user.arguments).may_hold
                return held | self._in_caller(user, self.summary(user.function).kept)
            case tree.Operation() if user.form.name != "field table":
                return self._either(user.operands[1:]).reached if user.form.mutates else NOWHERE
            case tree.Entry():  # A set may serve as a key.
                return self._either(user.operands[1:]).reached
            case tree.Compare() | tree.Reduce() | tree.Choice() | tree.Slice():
                return NOWHERE
        # The fields of an array are found by its identity, so using one counts as keeping the array.
        return NOWHERE if makes_container(user) else self._either(user.operands).reached

    def written_by(self, statement: tree.Statement) -> Origins:
        """Returns the containers whose entries this statement's own expressions may change."""
        places = tree.written_places(statement)
        changed = [place.operands[0] for place in places if isinstance(place, tree.Entry | tree.Slice)]
        if isinstance(statement, tree.Assign) and statement.in_place:
            changed += places
        written = NOWHERE
        for part in (part for expression in statement.expressions() for part in expression.walk()):
            if tree.is_mutation(part):
                changed.append(part.operands[0])
            elif isinstance(part, tree.DynamicCall):
                written |= {ANYWHERE}
            elif isinstance(part, tree.Invoke):
                by_callee = self.summary(part.function).written
                written |= by_callee & {ANYWHERE}
                for parameter, argument in zip(part.function.parameters, part.arguments, strict=True):
                    if Origin(parameter) in by_callee:
                        changed.append(argument)
                    if Origin(parameter, is_row=True) in by_callee:
                        written |= self.rows_of(source_of(argument))
        # What is written to a copy of a part goes back to its source.
        for container in changed:
            written |= self.trace(source_of(container)).may_be
            written |= self.rows_of(source_of(container)) if copies_rows(container) else NOWHERE
        return written


def _takes_an_entry(value: tree.Expression, place: int) -> bool:
    """Says whether it gives something from inside that operand, as `Pop` does, and never all of it."""
    is_walked = isinstance(value, tree.Operation) and value.form.patterns[place] in (
        "list",
        "sequence",
        "entries",
    )
    return is_walked and (value.kind is ANY or value.kind != value.operands[place].kind)
