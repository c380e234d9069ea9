"""Holds what a run gives back."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from pseudo.catalogue import listed, words
from pseudo.core.kinds import (
    MOST_DIMENSIONS,
    NUMBER,
    Kind,
    Store,
    TupleKind,
    containers_in,
    is_ndarray,
    is_table,
    levels,
    scalar_of,
)
from pseudo.core.program import Program
from pseudo.diagnostics import Diagnostic
from pseudo.engines.abridging import abridged
from pseudo.engines.allowance import Allowance
from pseudo.engines.handing_back import Converter, import_numpy, import_numpy_for
from pseudo.engines.numbered_lists import NumberedList, first_index_of
from pseudo.lowering.names import snake_case
from pseudo.lowering.table_keys import KeyPlaces, key_places
from pseudo.runtime.display import with_keys, written
from pseudo.source import Span
from pseudo.syntax.names import fold, plain

HANDING_BACK = words("run.handing-back")


def dense_among(kinds: Iterable[Kind], program: Program) -> Collection[Store]:
    """Finds the tables that Python receives as arrays. Few results hold any table, and start-up counts."""
    if not any(is_table(container) for kind in kinds for container in containers_in(kind)):
        return ()
    from pseudo.transforms.dense_tables import dense_tables

    return dense_tables(program)


def spelling_among(names: Collection[str], name: str) -> str | None:
    """Finds a result's name, which may be given in any case, with a Greek letter by its English name."""
    if name in names:
        return name
    forms = (fold, snake_case)
    return next((key for form in forms for key in names if form(key) == form(plain(name))), None)


def _is_listed_vector(value: Any, kind: Kind) -> bool:
    """The native engine gives a short vector as a list, since NumPy is slow to import."""
    return type(value) is list and is_ndarray(kind) and len(levels(kind)) == 1


def _as_stored(value: Any, kind: Kind) -> Any:
    if _is_listed_vector(value, kind):
        import numpy as np

        return np.array(value, dtype=float)
    if not hasattr(value, "tolist") or is_ndarray(kind):
        return value
    if isinstance(scalar_of(kind), TupleKind):
        return list(map(tuple, value.tolist()))
    if scalar_of(kind) is NUMBER and value.dtype == float:
        from pseudo.engines.native.reading import with_integers

        value = with_integers(value)
    return value.tolist()


class Result(Mapping[str, Any]):
    """Holds a run's named results, or else its final variables. The kind of each decides its Python type.

    A name may be given in any case, and a Greek letter by its English name.
    """

    def __init__(
        self,
        values: dict[str, Any],
        kinds: Mapping[str, Kind],
        inputs: dict[str, Any],
        seed: int,
        engine: str,
        dense_tables: Collection[Store] = (),
        time_limit: float | None = None,
    ) -> None:
        self._values = values
        self.kinds = kinds
        self.dense_tables = dense_tables
        self.handing_back = Allowance(time_limit, HANDING_BACK)
        self._raw: dict[str, Any] = {}
        self._made: dict[tuple[str, str], Any] = {}
        self.inputs = inputs
        self.seed = seed
        self.engine = engine
        self.is_wanted = True  # False if these are only the final variables of a program that prints.
        self.is_random = False
        self.declares_hidden_tables = False  # If so, a table shows its keys even where its kind is not known.
        self.notices: list[Diagnostic] = []  # The warnings and notes.
        self.builtin_uses: list[tuple[str, Span]] = []  # Only a run with a tally lists them.

    def __getitem__(self, name: str) -> Any:
        converter, kind = Converter(self.dense_tables), self.kinds[key := self._key(name)]
        if not converter.is_rectangle(kind):
            return self.plain(key)
        import_numpy()
        value = self._raw_value(key) if is_ndarray(kind) else self._values[key]
        array = self._once("array", key, lambda: converter.as_numpy(value, kind))
        return self.plain(key) if array is None else array

    @cached_property
    def raw(self) -> dict[str, Any]:
        """These are the values as the Python engine stores them, whichever engine ran."""
        return {key: self._raw_value(key) for key in self._values}

    def _raw_value(self, key: str) -> Any:
        if key not in self._raw:
            self._raw[key] = _as_stored(self._values[key], self.kinds[key])
        return self._raw[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and spelling_among(self._values, name) is not None

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{name}={self._brief(name)}' for name in self)})"

    def _brief(self, name: str) -> str:
        """Python's own text for a value with shared parts could be endless. NumPy cuts its own short."""
        if Converter(self.dense_tables).is_rectangle(self.kinds[name]):
            return repr(self[name])
        return text if "…" in (text := abridged(self.raw[name])) else repr(self[name])

    def plain(self, name: str) -> Any:
        """Returns a result with its lists left as lists, which needs no NumPy."""
        return self._converted("plain", name, Converter(self.dense_tables))

    def by_state(self, name: str) -> dict[Any, Any]:
        """Returns a result that has an entry for each state, under the states as the environment has them.

        The actions in a `policy` are the environment's own too.
        """
        entries = list(self[name])
        states = (self.plain("state_names") if "state_names" in self else None) or range(len(entries))
        if len(states) != len(entries):
            raise KeyError(str(words("python.not-by-state", name=name)))
        if self._key(name) == "policy" and "action_names" in self and (actions := self.plain("action_names")):
            entries = [actions[action] for action in entries]
        return dict(zip(states, entries, strict=True))

    def as_lists(self, name: str) -> Any:
        """Works as `plain` does, but any table whose keys are consecutive is a list, as a plot needs."""
        return self._converted("lists", name, Converter(None))

    def listed_vector(self, name: str) -> list[float] | None:
        """Returns the entries of a vector, if they can be had without NumPy."""
        value, kind = self._values[key := self._key(name)], self.kinds[key]
        if not _is_listed_vector(value, kind) or (first := levels(kind)[0].first) is None:
            return None
        return NumberedList(value, first)

    def text(self, name: str) -> str:
        """Returns a result as `print` would show it inside an array."""
        value = self._raw_value(key := self._key(name))
        where = self.key_places(key)
        text: str = self._once("text", key, lambda: written(with_keys(value, where)))
        return text

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the results for `pseudo.read_results`, or for `NAME=@file` on the command line."""
        from pseudo.api.data_files.saved_results import save

        save(self, Path(path))

    def key_places(self, name: str) -> KeyPlaces:
        """Says which of the tables in a result are written with their keys."""
        return key_places(self.kinds[self._key(name)], lambda: self.declares_hidden_tables)

    def first_indices(self, name: str) -> list[int]:
        """Says where each dimension of an array starts."""
        declared = [array.first for array in levels(self.kinds[self._key(name)])]
        if declared and None not in declared:
            return [first for first in declared if first is not None]
        rows, found = self.as_lists(name), list[int]()
        while isinstance(rows, list) and len(found) < MOST_DIMENSIONS:
            found.append(first_index_of(rows))
            rows = rows[0] if rows else None
        return found + [1 if first is None else first for first in declared[len(found) :]]

    def _converted(self, purpose: str, name: str, converter: Converter) -> Any:
        value = self._raw_value(key := self._key(name))
        if type(value) in (int, float, bool, str):
            return value
        import_numpy_for(self.kinds[key])
        return self._once(purpose, key, lambda: converter.plain(value, self.kinds[key]))

    def _once(self, purpose: str, key: str, make: Callable[[], Any]) -> Any:
        """Asking again costs none of the time that is allowed."""
        if (purpose, key) not in self._made:
            self._made[purpose, key] = self.handing_back.spend(make)
        return self._made[purpose, key]

    def _key(self, name: str) -> str:
        if (key := spelling_among(self._values, name)) is None:
            if not self._values:
                raise KeyError(str(words("run.no-results", name=name)))
            raise KeyError(str(words("run.no-such-result", name=name, results=listed(self._values))))
        return key
