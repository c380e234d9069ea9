"""Turns values into the text that a program prints."""

import io
import itertools
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from typing import Any

from pseudo.runtime.links import LinkedObjects, ObjectView, may_hold_objects
from pseudo.runtime.values import Array, Blank, Record, Set, Symbol

# An export settles these for its own program, and so keeps only the branches of `written` that it needs.
SHOWS_NIL = SHOWS_BOOLEANS = SHOWS_REALS = SHOWS_STRINGS = SHOWS_NUMPY = True
SHOWS_TABLES = SHOWS_SETS = SHOWS_TUPLES = SHOWS_ARRAYS = SHOWS_ANYTHING = True


def use_utf8(stream: object) -> None:
    """Files and pipes get UTF-8. A console that lacks a character shows an escape for it."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def show(*values: Any) -> None:
    print(joined(*values))


def show_unended(ending: str, *values: Any) -> None:
    print(joined(*values), end=ending)


def joined(*values: Any) -> str:
    return " ".join(value if isinstance(value, str) else written(value) for value in values)


def written(value: Any, within: tuple[int, ...] = ()) -> str:
    """`value` as the pseudocode would write it."""
    if SHOWS_NIL and value is None:
        return "nil"
    if SHOWS_BOOLEANS and isinstance(value, bool):
        return "true" if value else "false"
    if SHOWS_ANYTHING and isinstance(value, int):
        return str(value if value.bit_length() < 2000 else as_decimal(value))
    if SHOWS_REALS and isinstance(value, float):
        return f"{value:z.14g}".replace("inf", "∞").replace("nan", "NaN")
    if SHOWS_STRINGS and isinstance(value, str):
        return f'"{value}"'
    if SHOWS_NUMPY and hasattr(type(value), "tolist"):
        return written(value.tolist())
    if SHOWS_ANYTHING and (id(value) in within or len(within) > 200):
        return "…"
    if SHOWS_ANYTHING and (not within or isinstance(value, Record)) and may_hold_objects(value):
        value = LinkedObjects(value).spelt_out(value, lambda item: written(item, (*within, 0)))
    within = (*within, id(value))
    if SHOWS_TABLES and isinstance(value, dict) and isinstance(value := table_as_array(value), dict):
        return "{" + ", ".join([f"{written(key)}: {written(value[key], within)}" for key in value]) + "}"
    if SHOWS_SETS and (isinstance(value, Set) or (isinstance(value, Blank) and not value)):
        return "{" + ", ".join([written(item, within) for item in value]) + "}"
    if SHOWS_TUPLES and isinstance(value, tuple):
        return "(" + ", ".join([written(item, within) for item in value]) + ")"
    if SHOWS_ARRAYS and isinstance(value, list | Array):
        return "[" + ", ".join([written(item, within) for item in value]) + "]"
    if SHOWS_ANYTHING and callable(value):
        return "procedure"
    if SHOWS_ANYTHING and repr(value) == object.__repr__(value):
        return "object"
    return repr(value)


def as_decimal(number: int) -> Decimal:
    """It goes by halves, since `Decimal(number)` takes quadratic time and nothing can interrupt it."""
    if (half := number.bit_length() // 2) < 10_000:
        return Decimal(number)
    exact = Context(prec=MAX_PREC, Emax=MAX_EMAX)
    high, low = as_decimal(number >> half), as_decimal(number & ((1 << half) - 1))
    return exact.fma(high, exact.power(2, half), low)


class Keyed(dict[Any, Any]):
    """This copy of a table is written with its keys, even if they are consecutive."""


def with_keys(value: Any, where: Any = True, within: tuple[int, ...] = ()) -> Any:
    """Returns a copy of `value` in which the declared tables will show their keys."""
    # `where` is true for all the tables in it, and false for none. Otherwise it is a tuple, which
    # answers for the value itself, and then for its entries, or for each of its items in turn.
    if where and isinstance(value, Record):
        return ObjectView(value, with_keys)
    if not (where and isinstance(value, dict | list | Array | tuple) and value):
        return value
    if id(value) in within or len(within) > 200:
        return Symbol("…")
    within = (*within, id(value))
    own, *inner = (True, True) if where is True else where
    if isinstance(value, dict):
        entries = {key: with_keys(item, inner[0], within) for key, item in value.items()}
        return Keyed(entries) if own else entries
    items = [with_keys(item, part, within) for item, part in zip(value, itertools.cycle(inner))]
    return tuple(items) if isinstance(value, tuple) else items


def table_as_array(table: dict[Any, Any]) -> Any:
    """Returns the table as (nested) lists if its keys are consecutive integers, otherwise as it is."""
    if isinstance(table, Keyed):
        return table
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


def final_values(variables: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Returns those of the named variables that were given a value."""
    return {shown: variables[name] for shown, name in names.items() if name in variables}


def progress(done: float, total: float) -> None:
    """`pseudo run` draws a bar here."""
