"""Finds, from a program alone, the parts of a result whose Python types `number_types.py` must settle."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from pseudo.api.number_types import Outline
from pseudo.core import tree
from pseudo.core.kinds import (
    ANY,
    MOST_DIMENSIONS,
    NUMBER,
    REAL,
    Container,
    Kind,
    ProcedureKind,
    Shape,
    Trait,
    TupleKind,
    UnitKind,
)
from pseudo.core.program import Program
from pseudo.core.sketches import Sketch
from pseudo.engines.agreement import may_sign_zeros_differently
from pseudo.engines.number_origins import Contents, Path, Source, Tracer


class Outliner:
    def __init__(self, program: Program, inputs: Sequence[Sketch]) -> None:
        self._program, self._inputs = program, inputs

    @cached_property
    def _unsigns_zeros(self) -> bool:
        return may_sign_zeros_differently(self._program)

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._program, self._inputs)

    @cached_property
    def _has_code(self) -> bool:
        parts = (part for function in self._program.functions for part in tree.expressions(function.body))
        return any(isinstance(part.kind, ProcedureKind | UnitKind) for part in parts)

    @cached_property
    def _are_blanks_sets(self) -> bool:
        """Says whether sets reach places of unknown kind, and nothing there is grown as an array is."""
        parts = [part for function in self._program.functions for part in tree.expressions(function.body)]
        return any(
            isinstance(part.kind, Container) and part.kind.shape is Shape.SET and part.kind.has(Trait.ESCAPED)
            for part in parts
        ) and not any(
            isinstance(part, tree.Operation)
            and part.form.effect
            and part.operands
            and part.operands[0].kind is ANY
            for part in parts
        )

    def outline(self, values: Iterable[tree.Expression]) -> Outline | None:
        """Outlines a result that may be any of these values."""
        return self._outline([(value, (), value.kind) for value in values], MOST_DIMENSIONS)

    def _outline(self, places: list[tuple[Source, Path, Kind]], depth: int) -> Outline | None:
        if not (places and depth):
            return None
        kinds = [kind for _, _, kind in places]
        is_mixed = NUMBER in kinds or ANY in kinds
        groups = [(source, path, kind.items) for source, path, kind in places if isinstance(kind, TupleKind)]
        items = [
            self._outline([(at, (*path, k), parts[k]) for at, path, parts in groups if k < len(parts)], depth)
            for k in range(max((len(parts) for _, _, parts in groups), default=0))
        ]
        # Only the Python engine takes a container that has escaped.
        holders = [kind for kind in kinds if isinstance(kind, Container) and not kind.has(Trait.ESCAPED)]
        found = Outline(
            items,
            self._outline([(Contents(each.store), (), each.element) for each in holders], depth - 1),
            self._outline([(Contents(each.store, True), (), each.store.key) for each in holders], depth - 1),
        )
        if is_mixed:
            found.origins = self._tracer.origins([(source, path) for source, path, _ in places])
        found.blank_is_set = ANY in kinds and self._are_blanks_sets
        found.unsigns_zero = (is_mixed or REAL in kinds) and self._unsigns_zeros
        if any(kind is ANY or isinstance(kind, ProcedureKind | UnitKind) for kind in kinds):
            found.may_be_code = self._has_code
        return found if is_mixed or found.unsigns_zero or found.may_be_code or found.parts[1:] else None
