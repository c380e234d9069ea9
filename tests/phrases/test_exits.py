"""Random nests of loops, block phrases and exits, against an interpreter that uses exceptions."""

import random

import pytest

from tests.cases import run

PHRASES = """
phrase for each of two by two <i>
    for row ← 1 to 2
        for column ← 1 to 2
            i ← 2row + column
            body
phrase in a stage
    named stage
        body
phrase abandon the stage
    leave stage

"""
HEADERS = {"for": "for i{} ← 1 to 2", "phrase": "for each of two by two i{}", "stage": "in a stage"}
TURNS = {"for": 2, "phrase": 4}


class Break(Exception): ...


class Continue(Exception): ...


class Abandon(Exception): ...


EXITS = {"break": Break, "continue": Continue, "abandon the stage": Abandon}


def random_block(rng, depth, exits):
    block = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.choice(["print", "print", "if", "if", *HEADERS] if depth < 4 else ["print"])
        if kind == "print":
            block.append((kind, rng.randrange(100)))
        elif kind == "if":
            then, otherwise = random_block(rng, depth + 1, exits), []
            if exits and rng.random() < 0.7:
                then = [*then[:1], (rng.choice(sorted(exits)),)]
            if rng.random() < 0.3:
                otherwise = random_block(rng, depth + 1, exits)
            block.append((kind, rng.randint(2, 4), then, otherwise))
        else:
            inner = {"abandon the stage"} if kind == "stage" else {"break", "continue"}
            block.append((kind, random_block(rng, depth + 1, exits | inner)))
    return block


def lines_of(block, depth=0):
    margin = "    " * depth
    for kind, *parts in block:
        if kind == "print":
            yield from (f"{margin}count ← count + 1", f"{margin}print {parts[0]}")
        elif kind == "if":
            yield f"{margin}if count mod {parts[0]} = 0"
            yield from lines_of(parts[1], depth + 1)
            if parts[2]:
                yield f"{margin}else"
                yield from lines_of(parts[2], depth + 1)
        elif kind in HEADERS:
            yield margin + HEADERS[kind].format(depth)
            yield from lines_of(parts[0], depth + 1)
        else:
            yield margin + kind


def interpret(block, printed):
    for kind, *parts in block:
        if kind == "print":
            printed.append(str(parts[0]))
        elif kind == "if":
            interpret(parts[2] if len(printed) % parts[0] else parts[1], printed)
        elif kind == "stage":
            try:
                interpret(parts[0], printed)
            except Abandon:
                continue
        elif kind in TURNS:
            for _ in range(TURNS[kind]):
                try:
                    interpret(parts[0], printed)
                except Continue:
                    continue
                except Break:
                    break
        else:
            raise EXITS[kind]


@pytest.mark.parametrize("seed", range(60))
def test_each_exit_lands_where_its_words_say(seed):
    block, printed = random_block(random.Random(seed), 0, set()), []
    interpret(block, printed)
    program = PHRASES + "\n".join(["count ← 0", *lines_of(block)])
    assert run(program).split() == printed, program
