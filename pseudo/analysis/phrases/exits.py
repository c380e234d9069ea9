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
        done: list[n.Statement] = []
        for place, statement in enumerate(block):
            if statement in self.leaves:
                place = self.flag.span if self.flag and in_loop else statement.span
                done += [replace(_set(self.flag, "true"), span=place)] if self.flag else []
                return (*done, n.Jump(statement.span, "break")) if in_loop else tuple(done)
            if self.leaves.isdisjoint(n.statements([statement])):
                done.append(statement)
                continue
            rest = block[place + 1 :]
            if isinstance(statement, n.If):
                if not in_loop and self._ends_by_leaving(statement.then) and not statement.otherwise:
                    statement, rest = replace(statement, otherwise=rest), ()
                then, otherwise = (
                    self.block(each, in_loop) for each in (statement.then, statement.otherwise)
                )
                done.append(replace(statement, then=then, otherwise=otherwise))
            else:
                assert isinstance(statement, n.LOOPS)
                done.append(replace(statement, body=self.block(statement.body, in_loop=True)))
                if in_loop:
                    has_left = self._has_left(statement)
                    done.append(n.If(has_left.span, has_left, (n.Jump(has_left.span, "break"),), ()))
            if not in_loop and any(
                isinstance(each, Leave) or not isinstance(each, n.Comment) for each in rest
            ):
                stays = n.Unary(statement.span, "not", self._has_left(statement))
                return *done, n.If(stays.operand.span, stays, self.block(rest, in_loop), ())
        return tuple(done)

    def _ends_by_leaving(self, block: n.Block) -> bool:
        return bool(block) and block[-1] in self.leaves

    def _has_left(self, statement: n.Statement) -> n.Expression:
        self.needs_flag = True
        return n.copied(self.flag) if self.flag else n.Constant(statement.span, "false")
