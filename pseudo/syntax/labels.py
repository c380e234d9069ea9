"""Corrects each clause's indent for the numbers in the margin, and for the labels of an outline."""

from collections.abc import Iterator
from itertools import pairwise

from pseudo.catalogue import words
from pseudo.syntax import limits
from pseudo.syntax.clauses import Clause, Indent
from pseudo.syntax.faults import Faults
from pseudo.syntax.lines import Line
from pseudo.syntax.scanner import TAB_WIDTH
from pseudo.syntax.signatures import is_signature
from pseudo.syntax.tokens import Token

Cut = tuple[Line, list[Clause]]
# For each open level of an outline, this holds its last label, and the kind of clause that began that line.
Levels = tuple[tuple[str, str], ...]

_FIRST_LABELS = frozenset({"1", "a", "A", "i"})
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_CLOSED = frozenset({"statement", "end", "until"})
_NESTINGS_KEPT = 64


def align(lines: list[Cut], faults: Faults, notes: list[str] | None) -> None:
    """With `notes`, an outline that allows two nestings takes the outer block; without, it is a fault."""
    for run in _runs(lines):
        run[0][0].restarts = True
        coded = [(line, clauses) for line, clauses in run if clauses]
        is_flat = (
            len(
                {
                    (_label(line).column, clauses[0].indent.column - _label_end(line))
                    for line, clauses in coded
                }
            )
            == 1
        )
        if is_flat and any("." in _label(line).key for line, _ in run):
            _indent(run, [_label(line).key.count(".") for line, _ in run])
        elif is_flat and any(
            _label(line).key in _FIRST_LABELS for line, _ in run[1:] if _label(run[0][0]).key != "0"
        ):
            _indent(run, _depths(run, faults, notes))
        else:
            _straighten(coded)
    _deepen_outlines(lines)
    _hang_bodies(lines)


def _hang_bodies(lines: list[Cut]) -> None:
    """The lines under `(f) repeat 5 times:` are its body if they are further in than its label."""
    coded = [(line, clauses) for line, clauses in lines if clauses]
    for place, (line, header) in enumerate(coded):
        if not (line.label and line.label.key.isalpha() and header[-1].kind == ":"):
            continue
        body: list[Clause] = []
        for below, clauses in (coded[index] for index in range(place + 1, len(coded))):
            if below.label or clauses[0].indent.column <= line.label.column:
                break
            body += clauses
        if body and body[0].indent <= header[0].indent and body[0].indent.level == header[0].indent.level:
            shortfall = header[0].indent.column + TAB_WIDTH - body[0].indent.column
            for clause in body:
                clause.indent = clause.indent.moved(shortfall)


def _deepen_outlines(lines: list[Cut]) -> None:
    """Labels that start again further in open a block, even where their lines are level with a header's."""
    margins: list[Token] = []
    for line, clauses in lines:
        if line.label:
            while margins and line.label.column < margins[-1].column - 1:
                margins.pop()
            is_inner = bool(margins) and line.label.column > margins[-1].column + 1
            if not margins or (is_inner and line.label.key in _FIRST_LABELS):
                margins.append(line.label)
        elif clauses:
            while margins and clauses[0].indent.column < margins[-1].column + len(margins[-1].text):
                margins.pop()
        for clause in clauses if len(margins) > 1 else ():
            clause.indent = clause.indent.moved(levels=len(margins) - 1)


def _label(line: Line) -> Token:
    assert line.label
    return line.label


def _label_end(line: Line) -> int:
    return _label(line).column + len(_label(line).text)


def _runs(lines: list[Cut]) -> Iterator[list[Cut]]:
    """Yields the labelled lines, parted wherever a new listing begins."""
    run: list[Cut] = []
    for line, clauses in lines:
        if line.label:
            restarts = line.label.key == "1" and run and line.label.column <= _label(run[0][0]).column + 1
            if restarts and _label(run[-1][0]).key != "0" and not _opens(run[-1][1], clauses):
                yield run
                run = []
            run.append((line, clauses))
        elif run and clauses and clauses[0].indent.column < _label_end(run[0][0]):
            yield run
            run = []
    if run:
        yield run


def _opens(above: list[Clause], clauses: list[Clause]) -> bool:
    """Tells whether a new block can start between two lines."""
    if clauses and clauses[0].kind in ("do", "then", "else"):
        return True
    if not above or above[-1].kind not in _CLOSED:
        return bool(above)
    is_apart = bool(clauses) and clauses[0].line.after_blank
    return not is_apart and is_signature(above[0].tokens)


def _straighten(run: list[Cut]) -> None:
    """Undoes the push that `10` gives its line in a ragged margin, if the lines then fit together better."""
    if len({_label_end(line) for line, _ in run}) < 2:
        return
    narrowest = min(len(_label(line).text) for line, _ in run)
    pushes = [len(_label(line).text) - narrowest for line, _ in run]
    # A margin lined up by hand still pushes the lines that have no space to give up.
    used = {clauses[0].indent.column for (_, clauses), push in zip(run, pushes, strict=True) if not push}
    cramped = [
        push
        if clauses[0].indent.column == _label_end(line) + 1 and clauses[0].indent.column not in used
        else 0
        for (line, clauses), push in zip(run, pushes, strict=True)
    ]
    best = min([0] * len(run), pushes, cramped, key=lambda each: _misfits(run, each))
    for (_, clauses), push in zip(run, best, strict=True):
        for clause in clauses:
            clause.indent = clause.indent.moved(-push)


def _misfits(run: list[Cut], pushes: list[int]) -> tuple[int, int]:
    """Counts the lines that start no block yet are level with nothing above, and the columns in use."""
    count, columns = 0, [run[0][1][0].indent.column - pushes[0]]
    above: list[Clause] = []
    above_column = 0
    for (_, clauses), push in zip(run, pushes, strict=True):
        column = clauses[0].indent.column - push
        starts_block = bool(above) and (above[-1].kind not in _CLOSED or above[0].kind == "else")
        starts_block = starts_block and column > above_column and clauses[0].kind != "else"
        while columns and columns[-1] > column:
            columns.pop()
        count += not starts_block and columns[-1:] != [column]
        columns += (clause.indent.column - push for clause in clauses)
        above, above_column = clauses, column
    return count, len(
        {clauses[0].indent.column - push for (_, clauses), push in zip(run, pushes, strict=True)}
    )


def _indent(run: list[Cut], depths: list[int]) -> None:
    for (_, clauses), depth in zip(run, depths, strict=True):
        margin = clauses[0].indent.column if clauses else 0
        for clause in clauses:
            clause.indent = Indent(depth + 1, clause.indent.column - margin)


def _depths(run: list[Cut], faults: Faults, notes: list[str] | None) -> list[int]:
    """Finds the depth of each line of an unindented outline, from every way that its labels can nest."""
    steps: list[dict[Levels, list[Levels]]] = []
    start: Levels = ((_label(run[0][0]).key, _role(run[0][1])),)
    nestings = [start]
    for (_, above), (line, clauses) in pairwise(run):
        steps.append({levels: _placements(levels, _label(line).key, above, clauses) for levels in nestings})
        nestings = sorted({after for options in steps[-1].values() for after in options}, key=len)[
            :_NESTINGS_KEPT
        ]
        if not nestings:
            faults.add("layout.label-out-of-turn", _label(line))
            faults.is_layout_lost = True
            return [0] * len(run)
    viable = set(nestings)
    for step in reversed(steps):
        for options in step.values():
            options[:] = [after for after in options if after in viable]
        viable = {levels for levels, options in step.items() if options}
    depths, levels = [0], start
    for step, (line, _) in zip(steps, run[1:], strict=True):
        if len(step[levels]) > 1:
            _report_two_nestings(line, faults, notes)
        levels = step[levels][0]
        depths.append(len(levels) - 1)
    return depths


def _role(clauses: list[Clause]) -> str:
    kinds = {clause.kind for clause in clauses}
    return "until" if "repeat" in kinds else "else" if kinds & {"if", "elseif", "then"} else ""


def _placements(levels: Levels, label: str, above: list[Clause], clauses: list[Clause]) -> list[Levels]:
    """Lists where a line can go, outermost first."""
    entry = (label, _role(clauses))
    depths = [depth for depth, (last, _) in enumerate(levels) if _follows(label, last)]
    if clauses and clauses[0].kind in ("until", "else", "elseif"):
        depths = [
            depth for depth in depths if levels[depth][1] == clauses[0].kind.removesuffix("if")
        ] or depths
    options = [(*levels[:depth], entry) for depth in depths]
    if label in _FIRST_LABELS and _opens(above, clauses) and len(levels) <= limits.BLOCK_DEPTH:
        options.append((*levels, entry))
    return options


def _follows(label: str, last: str) -> bool:
    if label.isdecimal() and last.isdecimal():
        return int(label) == int(last) + 1
    return (last, label) in pairwise(_ROMAN) or (len(label) == len(last) == 1 and ord(label) == ord(last) + 1)


def _report_two_nestings(line: Line, faults: Faults, notes: list[str] | None) -> None:
    label = _label(line)
    if notes is not None:
        notes.append(str(words("layout.took-outer-block", line=faults.line(label), label=label.key)))
    else:
        faults.add("layout.two-nestings", label, label=label.text)
        faults.is_layout_lost = True
