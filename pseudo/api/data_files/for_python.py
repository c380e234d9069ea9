"""Hands saved results to Python."""

import os
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from pseudo.api.data_files.formats import bytes_of, contents_of
from pseudo.core.kinds import ANY
from pseudo.diagnostics import fault
from pseudo.engines.boundary import types_in
from pseudo.engines.handing_back import Converter
from pseudo.engines.numbered_arrays import numbered_array
from pseudo.engines.numbered_lists import NumberedList, first_index_of


def read_results(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Returns the results that `Result.save` or `--save` wrote. Each may be given to a run as an input."""
    file = Path(path)
    contents = contents_of(bytes_of(file), file)
    if contents.is_one_value:
        raise fault("data.not-results", path=file)
    return {name: _for_python(value) for name, value in contents.parts.items()}


def _for_python(value: Any) -> Any:
    """A rectangle of numbers or of booleans becomes a NumPy array, unless that would lose an entry."""
    level, shape, firsts = [value], [], []
    while level and types_in(level) <= {list, NumberedList}:
        if len({(len(row), first_index_of(row)) for row in level}) > 1:
            break
        shape.append(len(level[0]))
        firsts.append(first_index_of(level[0]))
        level = list(chain.from_iterable(level))
    if not (shape and _fit_numpy(level)):
        return Converter().plain(value, ANY)
    array = np.array(level).reshape(shape)
    return array if set(firsts) == {1} else numbered_array(array, firsts)


def _fit_numpy(entries: list[Any]) -> bool:
    types = types_in(entries)
    if types in ({int}, {int, float}):
        bound = 2**53 if float in types else 2**63
        return all(abs(entry) < bound for entry in entries if type(entry) is int)
    return types in ({float}, {bool})
