"""Holds the steps that build a table that is written out, or a set from a condition."""

from typing import Any

from pseudo.engines.native.emitter.primitives import is_a, layout_of
from pseudo.engines.native.layouts import Layout, list_of
from pseudo.engines.native.runtime import lists, tables


def table_from(layout: Layout, pairs: Any) -> Any:
    made = tables.new_table(layout)
    for pair in pairs:
        tables.set_key(made, pair[0], pair[1])
    return made


def chosen_items(layout: Layout, pairs: Any) -> Any:
    made = lists.new_list(list_of(layout.entry), 0)
    if not is_a(layout_of(pairs).entry, "never"):
        for pair in pairs:
            if pair[0]:
                lists.append(made, pair[1])
    return made


def joined_rows(layout: Layout, rows: Any) -> Any:
    made = lists.new_list(list_of(layout.entry), 0)
    for row in rows:
        for item in row:
            lists.append(made, item)
    return made
