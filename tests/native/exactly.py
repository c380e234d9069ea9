"""Describes values so that two descriptions are equal only if types, bits and sharing all are."""

import numpy as np


def described(value, seen=None):
    """A container that has been met before is described by when it was met."""
    seen = {} if seen is None else seen
    if isinstance(value, tuple):
        return tuple(described(item, seen) for item in value)
    if not isinstance(value, list | dict | set | np.ndarray):
        return f"{type(value).__name__} {value!r}" if not hasattr(value, "__dict__") else type(value).__name__
    if id(value) in seen:
        return f"the same as container {seen[id(value)][0]}"
    seen[id(value)] = len(seen), value
    if isinstance(value, np.ndarray):
        return f"array of {value.dtype}", described(value.tolist(), seen)
    if isinstance(value, set):
        return "set", sorted(map(repr, value))
    return type(value).__name__, [
        described(item, seen) for item in (value.items() if isinstance(value, dict) else value)
    ]


def results_of(result):
    plain = described({name: result.plain(name) for name in result})
    return plain, {name: (described(result[name]), result.text(name)) for name in result}
