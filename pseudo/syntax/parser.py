"""Text to syntax tree: characters, lines, clauses and blocks, then each clause through the grammar."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from pseudo.diagnostics import PseudoError, fault
from pseudo.source import Source, Span
from pseudo.syntax import (
    declarations,
    grammar,
    headings,
    labels,
    limits,
    messages,
    phrases,
    signatures,
    slashes,
    words,
)
from pseudo.syntax import nodes as n
from pseudo.syntax.clauses import Clause, cut
from pseudo.syntax.expressions import grouped
from pseudo.syntax.faults import Faults
from pseudo.syntax.garbage import collection_paused
from pseudo.syntax.layout import Block, Layout, report_nested_procedure
from pseudo.syntax.lexer import Juxtaposition, Lexer
from pseudo.syntax.lines import join_rows, report_slashes
from pseudo.syntax.names import contrasting_letters
from pseudo.syntax.reading import too_large
from pseudo.syntax.readings import two_readings
from pseudo.syntax.scanner import Scanner
from pseudo.syntax.statements import Builder, NoStatement
from pseudo.syntax.tokens import Token, find, key_at, span_of
from pseudo.syntax.vocabulary import Vocabulary

Known = Callable[[n.Name], Iterable[str]]


@collection_paused()
def parse(
    source: Source, known: Known | None = None, inputs: Iterable[str] = (), *, notes: list[str] | None = None
) -> n.Program:
    """Raises one PseudoError with all of the file's syntax faults.

    `known` gives the procedures of a used file, and `inputs` are the names that the command line supplies.
    With `notes`, an ambiguous outline is no fault: it takes the outer block, and adds a note.
    """
    if len(source.text) > limits.FILE_BYTES:
        raise too_large(source.name)
    faults = Faults(source)
    declared: dict[Token, n.Declaration] = {}
    blocks = _lay_out(source, faults, notes, declared)
    program = _Assembly(blocks, faults, known, inputs).program(declared)
    for diagnostic in two_readings(program):
        faults.keep(diagnostic)
    faults.raise_any()
    return program


def parse_expression(source: Source, names: Iterable[str] = ()) -> n.Expression:
    if len(source.text) > limits.FILE_BYTES:
        raise too_large(source.name)
    faults = Faults(source)
    lines = join_rows(list(Scanner(source).rows(listing=False)), faults)
    faults.raise_any()
    coded = [line.tokens for line in lines if line.tokens]
    if len(coded) != 1:
        span = span_of(source, coded[1]) if coded else Span(source, 0, 0)
        raise fault(
            "exactly one value is needed here", span, fix="write one, such as `3`, `[1, 2]` or `F(x)`"
        )
    expression: n.Expression = _parse_tokens("expression", coded[0], Vocabulary.of(names), source, Builder())
    return expression


def _parse_tokens(
    start: str, tokens: list[Token], names: Vocabulary, source: Source, builder: Builder
) -> Any:
    terminals = Lexer(words.divide(tokens, names, source, start == "clause"), names, source).terminals()
    try:
        return grammar.run(start, terminals, source, builder)
    except grammar.Unexpected as error:
        raise _Unparsed(
            *messages.unexpected(terminals, error.index, error.expected, source).diagnostics
        ) from None


class _Unparsed(PseudoError):
    """The grammar could not take a clause."""


def _lay_out(
    source: Source, faults: Faults, notes: list[str] | None, declared: dict[Token, n.Declaration]
) -> list[Block]:
    """A bare declaration may stand before `begin`, so it is laid out as a comment, and put in `declared`."""
    lines = [(line, cut(line)) for line in join_rows(list(Scanner(source).rows()), faults)]
    for line, clauses in lines:
        if clauses and (signatures.is_caption(clauses[0]) or declarations.is_declaration(clauses[0])):
            span = span_of(source, line.tokens)
            comment = Token("comment", " ".join(span.text.split()), "", span.start, span.end)
            line.comments.insert(0, comment)
            if clauses[0].kind == "statement" and (typed := declarations.of_line(clauses[0].tokens, source)):
                declared[comment] = typed
            clauses.clear()
    labels.align(lines, faults, notes)
    everything = [clause for _, clauses in lines for clause in clauses]
    signatures.mark_definitions(everything)
    headings.refuse_steps(lines, faults)
    layout = Layout(faults, has_closers=any(clause.kind == "end" for clause in everything))
    following = iter(everything[1:])
    for line, clauses in lines:
        for clause in clauses:
            layout.add(clause, next(following, None))
        owners = [clause for clause in clauses if clause.kind in _COMMENTED]
        if owners and (clauses[-1].kind != "else"):
            owners[-1].comments = line.comments
        else:
            layout.comments += line.comments
    return layout.finish()


_COMMENTED = frozenset({"statement", "if", "elseif", "while", "for", "loop", "repeat", "until", "procedure"})


class _Assembly:
    """Learns the names in the blocks' clauses, then parses the clauses and puts the tree together."""

    def __init__(
        self, blocks: list[Block], faults: Faults, known: Known | None, inputs: Iterable[str]
    ) -> None:
        self.blocks = blocks
        self.faults = faults
        self.source = faults.source
        self.worded: dict[Clause, tuple[list[Token], Vocabulary]] = {}
        self.bodies: dict[Block, n.Block] = {}
        self.builder = Builder(contrasting_letters(self.source.text))
        self.made = {word.lower() for word in re.findall(r"\bnew (\w+)", self.source.text, re.IGNORECASE)}
        names = Vocabulary.of(inputs)
        for block in blocks:
            if block.kind == "procedure" and block.header:
                names.add_procedure(signatures.name_of(block.header))
        scopes: dict[Block | None, Vocabulary] = {None: names}
        for block in blocks:
            scope = scopes[block] = (
                names.for_procedure() if block.kind == "procedure" else scopes[block.parent]
            )
            for clause in self._clauses(block):
                defines = key_at(clause.tokens, 1) == "(" and find(clause.tokens, ("≐",)) is not None
                if defines and block.parent:
                    report_nested_procedure(clause.tokens[0], faults)
                self._learn(clause, scope.for_procedure() if defines else scope, known)

    @staticmethod
    def _clauses(block: Block) -> Iterator[Clause]:
        if block.header and block.kind not in ("else", "repeat", "do"):
            yield block.header
        yield from (item for item in block.items if isinstance(item, Clause))
        if block.until:
            yield block.until

    def _learn(self, clause: Clause, names: Vocabulary, known: Known | None) -> None:
        if clause.line.broken:
            return
        try:
            tokens = phrases.reword(clause, self.source, names.procedures, self.made)
            names.learn(tokens)
            if known and tokens[0].key == "use" and all(token.key in ("NAME", ",") for token in tokens[1:]):
                for token in tokens[1::2]:
                    for procedure in known(n.Name(self.faults.span(token), token.text)):
                        names.add_procedure(procedure)
        except PseudoError as error:
            self._keep(error)
        else:
            self.worded[clause] = tokens, names

    def _keep(self, error: PseudoError) -> None:
        for diagnostic in error.diagnostics:
            self.faults.keep(diagnostic)

    def program(self, declared: dict[Token, n.Declaration]) -> n.Program:
        parsed = {
            clause: self._parse(clause) for clause in sorted(self.worded, key=lambda c: c.tokens[0].start)
        }
        self.faults.raise_any()
        # Innermost first, so that no depth of blocks needs recursion.
        for block in reversed(self.blocks):
            body: list[n.Statement] = []
            for item in block.items:
                if isinstance(item, Token):
                    body.append(declared.get(item) or n.Comment(self.faults.span(item), comment=item.text))
                elif isinstance(item, Clause):
                    body += parsed[item]
                else:
                    body.append(self._compound(item, parsed))
            self.bodies[block] = tuple(body)
        return n.Program(Span(self.source, 0, len(self.source.text)), self.bodies[self.blocks[0]])

    def _compound(self, block: Block, parsed: dict[Clause, list[Any]]) -> n.Statement:
        assert block.header
        body = self.bodies[block]
        if block.until:
            foot = parsed[block.until][0]
            condition = foot.condition
            if isinstance(foot, n.While):
                condition = n.Unary(condition.span, "not", grouped(condition))
            span, comment = span_of(self.source, block.header.tokens), _comment(block.header)
            return n.Repeat(span, body, condition, foot.comment, comment=comment)
        header = parsed[block.header][0]
        if isinstance(header, n.If):
            return replace(
                header, then=body, otherwise=self.bodies[block.otherwise] if block.otherwise else ()
            )
        if isinstance(header, n.Procedure):
            return replace(header, body=body, level_body=block.level)
        statement: n.Statement = replace(header, body=body)
        return statement

    def _parse(self, clause: Clause) -> list[Any]:
        tokens, names = self.worded[clause]
        try:
            result = _parse_tokens("clause", tokens, names, self.source, self.builder)
            if clause.kind == "statement" and isinstance(
                result, n.If | n.While | n.For | n.ForEach | n.Repeat
            ):
                raise fault(
                    "a keyword runs into the name after it", result.span, fix="put a space between them"
                )
            if isinstance(result, n.Call) and len(tokens) == 1 and tokens[0].key not in names.procedures:
                raise NoStatement(*messages.prose(result.span).diagnostics)
        except (_Unparsed, Juxtaposition, NoStatement) as error:
            self._check_slashes(clause, names)
            self._keep(messages.reinterpret(clause, names, self.source) or error)
            return []
        except PseudoError as error:
            self._keep(error)
            return []
        if (
            not isinstance(result, n.Call | n.Procedure | n.LetArrays)
            or getattr(result, "keyword", "") == "≐"
        ):
            self._check_slashes(clause, names)
        *others, last = result if isinstance(result, list) else [result]
        comment = _comment(clause)
        if clause.kind == "procedure":
            header = signatures.reduce(clause.tokens)
            last = _with_types(last, header)
            if header.remark and not header.result_type:
                comment = f"{span_of(self.source, header.remark).text} {comment}".replace("\n", " ").strip()
        elif clause.kind == "statement":
            others[:0] = declarations.of_statement(clause.tokens, self.source)
        span = span_of(self.source, clause.tokens)
        return [*others, replace(last, span=span, comment=comment) if comment or last.span != span else last]

    def _check_slashes(self, clause: Clause, names: Vocabulary) -> None:
        for comment in clause.comments:
            ends_line = clause.line.tokens[-1].key not in ("do", "then", ":")
            if ends_line and slashes.divides(clause, comment, names):
                report_slashes(comment, self.faults)


def _with_types(procedure: n.Procedure, header: signatures.Header) -> n.Procedure:
    parameters = tuple(
        replace(parameter, type=formal.type, by_reference=formal.by_reference)
        for parameter, formal in zip(procedure.parameters, header.formals, strict=True)
    )
    return replace(procedure, parameters=parameters, result_type=header.result_type)


def _comment(clause: Clause) -> str:
    return " ".join(comment.text for comment in clause.comments if comment.text)
