"""The lowering, with what a reader needs added: comments, blank lines, docstrings and type hints."""

import ast
import re
from collections.abc import Hashable

from pseudo.core import tree
from pseudo.core.kinds import NEVER
from pseudo.core.program import Function, Program
from pseudo.diagnostics import printable
from pseudo.engines.export.hints import hint, shared_hint
from pseudo.lowering import python
from pseudo.lowering.linking import Linker
from pseudo.lowering.statements import Code, FunctionLowering

# `ast` has no comments, so they travel as names. One that starts with NOTE speaks of the line before it.
NOTE, BLANK = "#\x01", "#\x02"


def verbatim(text: str) -> ast.stmt:
    return ast.Expr(python.name(text))


def comment_text(text: str) -> str:
    """Nothing in it can end the comment, or be taken for an encoding declaration."""
    return re.sub(r"coding\s*[:=]", "coding -", " ".join(printable(text).split()))


def docstring(comments: list[str]) -> Code:
    lines = [
        " ".join(printable(comment).split()).replace("\\", "\\\\").replace('"', '\\"') for comment in comments
    ]
    if len(lines) <= 1:
        return [verbatim(f'"""{line}"""') for line in lines]
    return [verbatim(line or BLANK) for line in (f'"""{lines[0]}', *lines[1:], '"""')]


def _is_code(statement: ast.stmt) -> bool:
    return not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Name))


class ReadableLowering(FunctionLowering):
    def definition(self) -> ast.FunctionDef:
        function, linker = self.function, self.linker
        definition = super().definition()
        if not any(map(_is_code, definition.body)):
            definition.body.append(ast.Pass())
        if function.procedure:
            definition.body[:0] = [
                self._note(function.span.line, function.procedure.comment),
                *docstring(function.comments),
            ]
        twins = linker.twins_of(function)
        for place, argument in enumerate(definition.args.args[function.unit.is_object :]):
            argument.annotation = self._annotation(
                [hint(f.parameters[place].kind, linker.classes) for f in twins]
            )
        if function.procedure and not self.marks_no_value:
            results = [hint(f.result, linker.classes) if f.result is not NEVER else "None" for f in twins]
            definition.returns = self._annotation(results)
        return definition

    def _annotation(self, hints: list[str | None]) -> ast.expr | None:
        text = shared_hint(hints)
        if text and "np." in text:
            self.linker.helper("np")
        return python.name(text) if text else None

    def _note(self, line: int, comment: str) -> ast.stmt:
        is_main_file = self.function.unit is self.linker.program.main.unit
        return verbatim(f"{NOTE}{line if is_main_file else ''} {comment_text(comment)}")

    def statement(self, node: tree.Statement) -> Code:
        if isinstance(node, tree.Comment):
            return [*self._gap(node), verbatim(f"# {comment_text(node.comment)}".rstrip())]
        code = super().statement(node)
        if node.written and code:
            note = self._note(node.span.line, node.comment)
            header = code[-1]
            header.body.insert(0, note) if isinstance(header, ast.If | ast.For | ast.While) else code.append(
                note
            )
            code[:0] = self._gap(node)
        return code

    def _gap(self, node: tree.Statement) -> Code:
        line = node.span.line
        return [verbatim(BLANK)] if line > 1 and not node.span.source.lines[line - 2].strip() else []

    def suite(self, block: tree.Block) -> Code:
        code = self.block(block)
        return code if any(map(_is_code, code)) else [*code, ast.Pass()]

    def block(self, block: tree.Block) -> Code:
        code = super().block(block)
        return [*code, ast.Pass()] if code and not any(map(_is_code, code)) else code

    def leave_if_done(self, node: tree.Repeat) -> Code:
        (test,) = super().leave_if_done(node)
        assert isinstance(test, ast.If)
        test.body.insert(0, self._note(node.condition.span.line, node.until_comment))
        return [test]


def find_twins(program: Program) -> dict[Function, Hashable]:
    """Groups the forms of each procedure that lower to the same code, by splitting groups until they hold."""
    twins: dict[Function, Hashable] = {f: (f.procedure, f.unit) for f in program.functions}
    while len(set(twins.values())) < len(twins):
        linker = Linker(program, twins)
        shared = [f for f in program.functions if len(linker.twins_of(f)) > 1]
        code = {f: ast.dump(FunctionLowering(linker, f).definition()) for f in shared}
        finer: dict[Function, Hashable] = {f: (twins[f], code.get(f)) for f in program.functions}
        if len(set(finer.values())) == len(set(twins.values())):
            break
        twins = finer
    return twins
