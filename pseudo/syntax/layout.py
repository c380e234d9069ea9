"""Nests clauses into blocks, by their indentation and their closers."""

from __future__ import annotations

from itertools import takewhile

from pseudo.syntax import keywords, limits, signatures
from pseudo.syntax.clauses import Clause
from pseudo.syntax.faults import Faults
from pseudo.syntax.tokens import Token

_NEVER = 10**12
_LOOPS = ("while", "for", "loop")


class Block:
    """A header and what is under it. An `else` is a Block of its own, held by its `if`."""

    def __init__(self, header: Clause | None, parent: Block | None, line_column: int = 0) -> None:
        self.header = header
        self.parent = parent
        self.kind = "file" if header is None else "if" if header.kind == "elseif" else header.kind
        self.items: list[Block | Clause | Token] = []  # A Token is a comment on its own line.
        self.otherwise: Block | None = None
        self.until: Clause | None = None
        self.column = header.column if header else -1
        self.line_column = line_column  # Where the header's line starts.
        self.least = self.column + 1  # A line this deep, or deeper, is inside.
        self.levels: set[int] = set()  # The columns of the body's lines.
        self.aligned = {self.column}  # Where its `else` or `end` may stand.
        self.hanging = False  # The body began after a word, so its lines keep no one level.
        self.level = False  # The body is level with the header, so something else must end it.
        self.numbered = False
        self.opened = False
        self.begun = False
        self.has_colon = False
        self.doubtful: Clause | None = (
            None  # The `b` of `if c then a; b`, until something shows it is inside.
        )
        self.chained = False  # The `if` of an `else if`.
        self.depth: int = parent.depth + 1 if parent else 0
        self.branches: int = parent.branches if parent else 0  # The `else if`s passed on the way here.

    @property
    def is_empty(self) -> bool:
        return not self.levels and not self.hanging

    @property
    def word(self) -> Token:
        assert self.header
        return self.header.tokens[0]


class Layout:
    def __init__(self, faults: Faults, has_closers: bool) -> None:
        self.faults = faults
        self.has_closers = has_closers
        self.top = Block(None, None)
        self.blocks = [self.top]  # Parents come before their children.
        self.stack = [self.top]
        self.comments: list[Token] = []
        self.previous: Clause | None = None
        self.line_column = 0
        self.spare_closers = 0  # A chain that has just ended may have an `end if` for each of its `if`s.

    def add(self, clause: Clause, following: Clause | None) -> None:
        if clause.first:
            self.line_column = clause.column
        kind = clause.kind
        if kind != "end":
            self.spare_closers = 0
        if kind in ("do", "then", ":", "begin"):
            self._opener(clause)
        elif kind in ("else", "elseif"):
            self._else(clause)
        elif kind == "end":
            self._end(clause, following)
        elif kind == "until" or (kind == "while" and self._ends_loop(clause, following)):
            self._until(clause)
        else:
            self._place(clause)
            if kind == "statement":
                self.stack[-1].items.append(clause)
            else:
                self._open(clause)
        self.previous = clause

    def finish(self) -> list[Block]:
        self._close_to(self.top)
        self._flush_comments()
        return self.blocks

    def _flush_comments(self) -> None:
        self.stack[-1].items += self.comments
        self.comments = []

    def _open(self, clause: Clause) -> None:
        parent = self.stack[-1]
        block = Block(clause, parent, self.line_column)
        follows_else = clause.kind == "elseif" or (not clause.first and self.previous is parent.header)
        if block.kind == "if" and parent.kind == "else" and follows_else:
            block.chained = True
            block.aligned |= parent.aligned
            block.depth = parent.depth
            block.branches += 1
        if block.kind == "procedure" and parent is not self.top:
            report_nested_procedure(block.word, self.faults)
        if block.depth > limits.BLOCK_DEPTH or block.branches > limits.ELSE_IF_CHAIN:
            detail = f"The limits are {limits.BLOCK_DEPTH} levels and {limits.ELSE_IF_CHAIN:,} `else if`s."
            self.faults.add("these blocks nest too deeply", block.word, detail, "move some into a procedure")
            self.faults.raise_any()
        parent.items.append(block)
        self.blocks.append(block)
        self.stack.append(block)

    def _close_to(self, block: Block) -> None:
        """Closes every block inside `block`."""
        while self.stack[-1] is not block:
            self._close()

    def _close(self, by_closer: bool = False) -> Block:
        block = self.stack.pop()
        word = block.word.text
        if block.doubtful and not (by_closer or block.levels):
            self.faults.add(
                f"this statement could be inside the `{word}`, or after it",
                block.doubtful.tokens[0],
                "In Pascal and C a `;` ends the body, and in Python it does not.",
                f"put it on a line of its own: indented if it is inside, or level with the `{word}` if not",
            )
        if block.kind in ("repeat", "do") and not block.until:
            if block.header and block.header.line.tokens[-1].key == "times":
                fix = "count with a variable: `for i ← 1 to n`"
                self.faults.add("`repeat` needs an `until`, and can't count", block.word, fix=fix)
            elif block.kind == "repeat":
                fix = "end it with `until` and a condition, level with `repeat`"
                self.faults.add("this `repeat` has no `until`", block.word, fix=fix)
            else:
                fix = "put it straight after a `for` or `while` line, or remove it"
                self.faults.add("this `do` belongs to no loop", block.word, fix=fix)
        elif block.is_empty or (block.level and block.kind != "procedure" and not by_closer):
            what = "this procedure" if block.kind == "procedure" else f"this `{word}`"
            if block.is_empty:
                fix = "indent the lines that belong to it"
                if block.kind == "if" and block.header and block.header.line.tokens[-1].key == ")":
                    fix += ", or put `then` before a call on this line"
                self.faults.add(f"{what} has no body", block.word, fix=fix)
            else:
                self.faults.add(
                    f"{what} has no `end`", block.word, fix="add one, or indent the lines of its body"
                )
        return block

    def _place(self, clause: Clause) -> None:
        """Finds the block that a statement or header belongs to, and leaves it on top of the stack."""
        block = self.stack[-1]
        if not clause.first:
            while self.stack[-1].least == _NEVER:
                self._close(by_closer=True)
            self.stack[-1].hanging = True
            self._note_semicolon(self.stack[-1], clause)
        else:
            if block.is_empty and block.header and block.least != _NEVER:
                self._start_body(block, clause)
            elif block.chained and block.header and self.previous and self.previous.line is block.header.line:
                self._extend_else_if(block, clause)
            self._leave_blocks(clause)
        self._flush_comments()

    def _note_semicolon(self, block: Block, clause: Clause) -> None:
        header, tokens = block.header, clause.line.tokens
        if not header or header.line is not clause.line or block.has_colon or block.begun or block.doubtful:
            return
        # An `else` that starts a line is indented like any other block, as in Levitin's listings.
        if block.kind in ("if", *_LOOPS) or (block.kind == "else" and not header.first):
            before = [token for token in tokens if token.start < clause.tokens[0].start]
            if before[-1].text == ";" and block.items:
                block.doubtful = clause

    def _start_body(self, block: Block, clause: Clause) -> None:
        assert block.header
        column = clause.column
        if block.kind == "procedure":
            block.numbered = clause.line.label is not None and block.header.line.label is None
            if block.numbered:
                block.least = 0
            elif column == block.column and (block.begun or signatures.may_have_level_body(block.header)):
                block.level, block.least = clause.kind != "procedure", column + (clause.kind == "procedure")
        elif column == block.line_column and (self.has_closers or block.kind == "repeat"):
            block.level, block.least = True, column
            block.aligned.add(column)
        elif block.chained and column > block.line_column:
            block.least = min(block.least, column) if block.header.kind == "elseif" else column
        elif not block.header.first and block.line_column < column < block.column:
            block.least = min(block.least, column)

    def _extend_else_if(self, block: Block, clause: Clause) -> None:
        """After `else if c then x`, a deeper line goes on with `x`, unless it is level with the `if`."""
        if block.least != _NEVER and block.line_column < clause.column < block.column:
            block.least = clause.column

    def _leave_blocks(self, clause: Clause) -> None:
        column, left = clause.column, None
        outer = self.stack[1] if len(self.stack) > 1 else None
        if outer and self._ends_listing(outer, clause):
            self._close_to(self.top)
        while column < self.stack[-1].least and not self._is_held_by_chain(column):
            left = self._close(by_closer=self.stack[-1].least == _NEVER)
        block = self.stack[-1]
        if block.levels and column not in block.levels and not block.hanging:
            is_between = column < max(block.levels) or (left is not None and column != left.column)
            starts_afresh = block is self.top and (column < min(block.levels) or clause.line.restarts)
            if starts_afresh:
                block.levels.clear()
            elif is_between:
                self.faults.add(
                    "this line's indentation falls between two levels",
                    clause.tokens[0],
                    "It is level with no line above it, so it could belong to either of two blocks.",
                    "indent it exactly as far as the other lines of its block",
                )
        block.levels.add(column)

    def _is_held_by_chain(self, column: int) -> bool:
        """In a flat chain, a line that is inside the first `if` but not the last has nowhere else to go."""
        block = self.stack[-1]
        if not block.chained or block.least == _NEVER or block.parent is None:
            return False
        return block.parent.least <= column <= block.parent.column

    def _ends_listing(self, outer: Block, clause: Clause) -> bool:
        """Whether the outermost block ends here for a reason other than indentation."""
        if outer.is_empty:
            return False
        if clause.kind == "procedure" and (outer.level or outer.numbered):
            return True
        if label := clause.line.label:
            return clause.line.restarts and label.column <= outer.line_column and not self.stack[-1].is_empty
        return outer.numbered and (
            clause.column <= outer.column or clause.column < min(outer.levels, default=0)
        )

    def _opener(self, clause: Clause) -> None:
        block, kind = self.stack[-1], clause.kind
        awaited = block.header is not None and block.is_empty and block.least != _NEVER
        if kind == "do" and not (awaited and not block.opened and (block.kind in _LOOPS or not clause.first)):
            self._place(clause)
            self._open(clause)
            return
        if kind == "begin" and not awaited and block is self.top:
            self.top.begun = True
        elif kind == "begin" and not awaited and clause.first and clause.column <= self.stack[1].column:
            self._close_to(self.top)
            self.top.begun = True
        elif not awaited:
            fix = "put it straight after an `if` and its condition" if kind == "then" else "remove it"
            self.faults.add(f"this `{clause.tokens[0].text}` follows no header", clause.tokens[0], fix=fix)
            return
        block.opened = True
        block.has_colon = kind == ":"
        block.begun = block.begun or kind == "begin"
        if clause.first and awaited:
            self._hang(block, clause)

    def _hang(self, block: Block, word: Clause) -> None:
        block.aligned.add(word.column)
        assert block.parent
        if word.kind == "begin":
            return
        if block.chained and word.column != block.column and word.column >= block.parent.least:
            block.least = word.column
        elif word.column >= block.parent.least:
            block.least = min(block.least, word.column + 1)
        elif block.chained:
            block.least = block.parent.least
        else:
            fix = "indent it under the line that it belongs to"
            self.faults.add(f"this `{word.kind}` is outside its block", word.tokens[0], fix=fix)

    def _else(self, clause: Clause) -> None:
        owner = self._owner_of_else(clause)
        if owner is None:
            self._place(clause)
            self._open(clause)
            return
        self._close_to(owner)
        inside = [*takewhile(lambda comment: comment.column > clause.tokens[0].column, self.comments)]
        owner.items += inside
        del self.comments[: len(inside)]
        self._close(by_closer=True)
        block = owner.otherwise = Block(clause, owner.parent, self.line_column)
        block.kind, block.depth, block.branches = "else", owner.depth, owner.branches
        block.aligned = owner.aligned | {clause.column} if clause.first else owner.aligned
        block.least = min(block.aligned) + 1
        if owner.chained and owner.parent and clause.first and clause.column > owner.parent.column:
            block.least = min(owner.column, clause.column) + 1
        if owner.chained and owner.parent and block.least <= owner.parent.least:
            # A flat chain: this branch takes the place of the last, so long chains keep the stack short.
            self.stack.pop()
        self.blocks.append(block)
        self.stack.append(block)
        if clause.kind == "elseif":
            block.hanging = True
            self._open(clause)

    def _owner_of_else(self, clause: Clause) -> Block | None:
        word, column = clause.tokens[0], clause.column
        waiting = [block for block in reversed(self.stack) if block.kind == "if"]
        if waiting and not clause.first:
            return waiting[0]
        level = [block for block in waiting if column in block.aligned]
        if len(level) == 1 or (level and level[0].level):
            return level[0]
        if waiting and not level and column == waiting[0].line_column:
            return waiting[0]
        is_taken = any(column in block.aligned for block in self.stack)
        if not level and not is_taken and waiting and column >= waiting[0].line_column:
            around = [block for block in waiting if block.line_column <= column]
            if column > waiting[0].column or len(around) == 1:
                return waiting[0]
        if level:
            lines = " or on line ".join(str(self.faults.line(block.word)) for block in level[:2])
            title, detail = (
                "this `else` could belong to two `if`s",
                f"It may go with the one on line {lines}.",
            )
        else:
            title, detail = f"this `{word.text}` is level with no `if` that it could belong to", ""
        self.faults.add(title, word, detail, "indent it exactly as far as its `if`, or as that `if`'s `then`")
        return None

    def _repeat_for(self, clause: Clause) -> Block | None:
        repeats = [block for block in reversed(self.stack) if block.kind in ("repeat", "do")]
        inside = (block for block in repeats if not clause.first or block.column <= clause.column)
        return next(inside, None) or next((b for b in repeats if b.line_column <= clause.column), None)

    def _ends_loop(self, clause: Clause, following: Clause | None) -> bool:
        """Whether this `while` is the foot of a `do … while`, and not a loop of its own."""
        block = self._repeat_for(clause)
        if block is None or block.is_empty or block.column != clause.column:
            return False
        has_body = following and (
            not following.first or following.column > clause.column or following.kind == "do"
        )
        return not block.level and (block.kind == "do" or not has_body)

    def _until(self, clause: Clause) -> None:
        level = (b for b in reversed(self.stack) if b.kind == "loop" and b.column == clause.column)
        ended = filter(None, (self._repeat_for(clause), next(level, None)))
        block = max(ended, key=self.stack.index, default=None)
        if block is None:
            fix = "start the loop with `repeat`, level with this line"
            self.faults.add("this `until` has no `repeat`", clause.tokens[0], fix=fix)
            return
        self._close_to(block)
        self._flush_comments()
        block.until = clause
        self._close(by_closer=True)

    def _end(self, clause: Clause, following: Clause | None) -> None:
        word = clause.tokens[0]
        candidates = [b for b in reversed(self.stack[1:]) if not clause.first or self._can_end(b, clause)]
        candidates = [block for block in candidates if block.least != _NEVER]
        # With no indentation, a one-line `if c then x` leaves the closer to the block around it.
        is_one_line = (
            clause.first and len(candidates) > 1 and candidates[0].hanging and not candidates[0].level
        )
        if is_one_line and candidates[1].level and _names(clause, candidates[1]):
            del candidates[0]
        closes_if = (word.key == "end" and clause.tokens[-1].key == "if") or keywords.CLOSERS.get(
            word.key
        ) == "if"
        if self.spare_closers and closes_if and not (candidates and candidates[0].kind in ("if", "else")):
            self.spare_closers -= 1
            return
        if not candidates and self.top.begun:
            self._close_to(self.top)
            self.top.begun = False
            return
        if not candidates:
            fix = "put it level with the line that opens its block, or remove it"
            self.faults.add(f"this `{word.text}` is level with no open block", word, fix=fix)
            return
        block = candidates[0]
        if not _names(clause, block):
            # A level procedure may end on a block whose own closer was left out.
            named = next((other for other in candidates if _names(clause, other)), None)
            if named is None or block.level:
                opening = f"`{block.word.text}` on line {self.faults.line(block.word)}"
                closer = " ".join(token.text for token in clause.tokens)
                fix = "correct the word after `end`, or the indentation"
                self.faults.add(f"`{closer}` doesn't match the {opening}", word, fix=fix)
            block = named or block
        self._close_to(block)
        else_follows = (
            following and following.kind in ("else", "elseif") and following.column == clause.column
        )
        goes_on = block.begun or (else_follows and not block.level)
        if goes_on and len(clause.tokens) == 1 and block.kind in ("if", "repeat"):
            block.least = _NEVER  # Pascal's `end` may have an `else` or `until` still to come.
            return
        self._close(by_closer=True)
        self.spare_closers = block.branches - self.stack[-1].branches
        ends_chain = block.chained and self.stack[-1] is block.parent
        if ends_chain and (not clause.first or clause.column in self.stack[-1].aligned):
            self._close(by_closer=True)
            self.spare_closers = block.branches - self.stack[-1].branches

    @staticmethod
    def _can_end(block: Block, clause: Clause) -> bool:
        if block.numbered and clause.column <= min(block.levels, default=0):
            return True
        return clause.column in block.aligned or clause.column == block.line_column


def report_nested_procedure(word: Token, faults: Faults) -> None:
    fix = "move it to the left margin; procedures can call each other in any order"
    faults.add("a procedure can't be defined inside another block", word, fix=fix)


def _names(closer: Clause, block: Block) -> bool:
    """Whether the words of a closer fit the block."""
    words = [token.key for token in closer.tokens]
    named = keywords.CLOSERS.get(words[0], "for") or (words[1] if len(words) > 1 else "")
    if named in keywords.DEFINITIONS:
        return block.kind == "procedure"
    if named in ("loop", "do"):
        return block.kind in _LOOPS
    if block.kind == "procedure" and block.header:
        return named in ("", signatures.name_of(block.header))
    return not named or keywords.HEADERS.get(named) in (
        block.kind,
        "if" if block.kind == "else" else block.kind,
    )
