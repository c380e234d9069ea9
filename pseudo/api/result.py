"""What a run gives back."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from pseudo.core.kinds import NUMBER, Kind, TupleKind, is_ndarray, levels, scalar_of
from pseudo.engines.boundary import as_numpy, from_program
from pseudo.engines.running import deep_recursion
from pseudo.lowering.names import snake_case
from pseudo.runtime.display import written
from pseudo.syntax.names import fold, plain


def _as_stored(value: Any, kind: Kind) -> Any:
    if not hasattr(value, "tolist") or is_ndarray(kind):
        return value
    if isinstance(scalar_of(kind), TupleKind):
        return list(map(tuple, value.tolist()))
    if scalar_of(kind) is NUMBER and value.dtype == float:
        from pseudo.engines.native.reading import with_integers

        value = with_integers(value)
    return value.tolist()


class Result(Mapping[str, Any]):
    """The named results of a run, or else its final variables. Arrays of numbers are NumPy arrays.

    A name may be given in any case, and a Greek letter by its English name.
    """

    def __init__(
        self,
        values: dict[str, Any],
        kinds: Mapping[str, Kind],
        inputs: dict[str, Any],
        seed: int,
        engine: str,
    ) -> None:
        self._values = values
        self._kinds = kinds
        self.inputs = inputs
        self.seed = seed
        self.engine = engine
        self.is_wanted = True  # False if these are only the final variables of a program that prints.
        self.is_random = False

    def __getitem__(self, name: str) -> Any:
        value = self._values[self._key(name)]
        return value if hasattr(value, "tolist") else as_numpy(self.plain(name))

    @cached_property
    def raw(self) -> dict[str, Any]:
        """The values as the Python engine stores them, whichever engine ran."""
        return {name: _as_stored(value, self._kinds[name]) for name, value in self._values.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._spelling(name) is not None

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{name}={self[name]!r}' for name in self)})"

    def plain(self, name: str) -> Any:
        """A result with its lists left as lists, which needs no NumPy."""
        with deep_recursion():
            return from_program(self.raw[self._key(name)])

    def text(self, name: str) -> str:
        """A result as `print` would show it inside an array."""
        return written(self.raw[self._key(name)])

    def first_indices(self, name: str) -> list[int]:
        """Where each dimension of an array starts."""
        value = self.raw[key := self._key(name)]
        return [
            getattr(value, "first", 1) if each.first is None else each.first
            for each in levels(self._kinds[key])
        ]

    def _key(self, name: str) -> str:
        if (key := self._spelling(name)) is None:
            raise KeyError(f"{name}; the results are {', '.join(self._values) or 'none'}")
        return key

    def _spelling(self, name: str) -> str | None:
        if name in self._values:
            return name
        forms = (fold, snake_case)
        return next((key for form in forms for key in self._values if form(key) == form(plain(name))), None)
