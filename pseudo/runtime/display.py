"""How values print."""

import io
import itertools
from collections.abc import Collection
from decimal import Decimal
from typing import Any

from pseudo.runtime.values import Blank, Record, Set


def use_utf8(stream: object) -> None:
    """Files and pipes get UTF-8. A console that lacks a character shows an escape for it."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def show(*values: Any) -> None:
    print(joined(*values))


def joined(*values: Any) -> str:
    return " ".join(value if isinstance(value, str) else written(value) for value in values)


def written(value: Any, within: tuple[int, ...] = ()) -> str:
    """`value` as the pseudocode would write it."""
    if value is None or isinstance(value, bool):
        return "nil" if value is None else str(value).lower()
    if isinstance(value, int):
        return str(value if value.bit_length() < 2000 else Decimal(value))
    if isinstance(value, float):
        return f"{value + 0.0:.14g}".replace("inf", "∞").replace("nan", "NaN")
    if isinstance(value, str):
        return f'"{value}"'
    if hasattr(type(value), "tolist"):
        return written(value.tolist())
    if id(value) in within or len(within) > 200:
        return "…"
    return written_parts(value, (*within, id(value)))


def written_parts(value: Any, within: tuple[int, ...]) -> str:
    if isinstance(value, Record):
        fields = (
            f"{name}: {'…' if isinstance(item, Record) else written(item, within)}"
            for name, item in vars(value).items()
        )
        return f"object({', '.join(fields)})"
    if isinstance(value, dict):
        value = table_as_array(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{written(key)}: {written(value[key], within)}" for key in value) + "}"
    if not isinstance(value, Collection):
        return "procedure" if callable(value) else repr(value)
    is_set = isinstance(value, Set) or (isinstance(value, Blank) and not value)
    left, right = "{}" if is_set else "()" if isinstance(value, tuple) else "[]"
    return left + ", ".join([written(item, within) for item in value]) + right


def table_as_array(table: dict[Any, Any]) -> Any:
    """The table as (nested) lists if its keys are consecutive integers, otherwise as it is."""
    keys = [key if isinstance(key, tuple) else (key,) for key in table]
    numeric = all(type(part) in (int, float) and part % 1 == 0 for key in keys for part in key)
    if not numeric or len({len(key) for key in keys}) != 1:
        return table
    axes = [range(int(min(parts)), int(max(parts)) + 1) for parts in zip(*keys, strict=True)]
    size = 1
    for axis in axes:
        size *= axis.stop - axis.start
    if size != len(keys):
        return table
    rows = [table[key if len(key) > 1 else key[0]] for key in itertools.product(*axes)]
    for axis in reversed(axes[1:]):
        rows = [rows[start : start + len(axis)] for start in range(0, len(rows), len(axis))]
    return rows


def show_results(results: dict[str, Any] | None) -> None:
    for name, value in (results or {}).items():
        print(name, "=", written(value))


def final_values(variables: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Those of the named variables that were given a value."""
    return {shown: variables[name] for shown, name in names.items() if name in variables}


def progress(done: float, total: float) -> None:
    """`pseudo run` draws a bar here."""
