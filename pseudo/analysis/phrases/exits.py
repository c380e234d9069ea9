"""Turns each `leave` of a named block into plain `break`s and `if`s, with a flag only if those need one."""

from collections.abc import Callable
from dataclasses import replace

from pseudo.syntax import nodes as n


@n.node
class Leave(n.Comment):
    """This jumps to the end of the innermost block of that name."""

    name: str


def with_jumps_as_exits(block: n.Block, exits: dict[str, str]) -> n.Block:
    """Makes each `break` and `continue` outside the block's own loops leave what `exits` names for it."""
    changed: list[n.Statement] = []
    for statement in block:
        if isinstance(statement, n.Jump):
            statement = Leave(statement.span, exits[statement.word], comment=statement.comment)
        elif isinstance(statement, n.If) and not isinstance(statement, n.Command):
            then, otherwise = (
                with_jumps_as_exits(each, exits) for each in (statement.then, statement.otherwise)
            )
            statement = replace(statement, then=then, otherwise=otherwise)
        changed.append(statement)
    return tuple(changed)


def without_exits(block: n.Block, name: str, new_flag: Callable[[], n.Name]) -> n.Block:
    leaves = [each for each in n.statements(block) if isinstance(each, Leave) and each.name == name]
    if not leaves:
        return block
    trial = _Lowering(name, set(leaves), None)
    lowered = trial.block(block, in_loop=False)
    if not trial.needs_flag:
        return lowered
    flag = new_flag()
    return _set(flag, "false"), *_Lowering(name, set(leaves), flag).block(block, in_loop=False)


def _set(flag: n.Name, value: str) -> n.Statement:
    truth = n.Constant(flag.span, "true" if value == "true" else "false")
    return n.Assign(flag.span, (n.copied(flag),), truth)


class _Lowering:
    def __init__(self, name: str, leaves: set[Leave], flag: n.Name | None) -> None:
        self.name = name
        self.leaves = leaves
        self.flag = flag
        self.needs_flag = False

    def block(self, block: n.Block, in_loop: bool) -> n.Block:
        """`in_loop` says that a loop inside the named block stands round these lines."""
        done: list[n.Statement] = []
        for place, statement in enumerate(block):
            if statement in self.leaves:
                done += [_set(self.flag, "true")] if self.flag else []
                if in_loop:
                    return *done, n.Jump(statement.span, "break")
                # A jump that was written leaves its words, for a trace and an export to show.
                words = n.Comment(statement.span, comment=statement.span.text)
                return tuple(done) if statement.span.source.origin else (*done, words)
            if self.leaves.isdisjoint(n.statements([statement])):
                done.append(statement)
            elif in_loop:
                done += self._in_loop(statement)
            else:
                return *done, *self._before(statement, block[place + 1 :])
        return tuple(done)

    def _in_loop(self, statement: n.Statement) -> n.Block:
        """A `break` leaves one loop, so each loop round it must break too."""
        lowered = self._inside(statement, in_loop=True)
        if isinstance(statement, n.If):
            return (lowered,)
        has_left = self._has_left(statement)
        return lowered, n.If(has_left.span, has_left, (n.Jump(has_left.span, "break"),), ())

    def _before(self, statement: n.Statement, rest: n.Block) -> n.Block:
        """Gives the statement and the rest of its block, which runs only if nothing has left."""
        if isinstance(statement, n.If) and self._ends_by_leaving(statement.then) and not statement.otherwise:
            return (self._inside(replace(statement, otherwise=rest), in_loop=False),)
        lowered = self._inside(statement, in_loop=False)
        if all(isinstance(each, n.Comment) and not isinstance(each, Leave) for each in rest):
            return lowered, *rest
        stays = n.Unary(statement.span, "not", self._has_left(statement))
        return lowered, n.If(stays.operand.span, stays, self.block(rest, in_loop=False), ())

    def _inside(self, statement: n.Statement, in_loop: bool) -> n.Statement:
        if isinstance(statement, n.If):
            then, otherwise = (self.block(each, in_loop) for each in (statement.then, statement.otherwise))
            return replace(statement, then=then, otherwise=otherwise)
        assert isinstance(statement, n.LOOPS)
        return replace(statement, body=self.block(statement.body, in_loop=True))

    def _ends_by_leaving(self, block: n.Block) -> bool:
        return bool(block) and block[-1] in self.leaves

    def _has_left(self, statement: n.Statement) -> n.Expression:
        self.needs_flag = True
        return n.copied(self.flag) if self.flag else n.Constant(statement.span, "false")
