"""The classic programs, and their inputs.

`NAME.pseudo` and `NAME.py` hold the same algorithm, in a procedure called NAME. The compiler is tuned on
`tuning/`; the figures of record come from `held_out/`, which it must never be tuned on.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

Inputs = dict[str, Any]


class Program(NamedTuple):
    group: str
    name: str
    inputs: Callable[[int], Inputs]  # For a size, in the order of the procedure's arguments.
    large: int  # Direct Python takes 0.1 to 0.2 s.
    small: int = 6
    renumber: Callable[[Inputs], Inputs] = dict  # The same inputs, for Python's numbering from 0.

    @property
    def path(self) -> Path:
        return Path(__file__).parent / self.group / f"{self.name}.pseudo"

    @property
    def direct(self) -> Callable[..., Any]:
        return getattr(import_module(f"{__name__}.{self.group}.{self.name}"), self.name)


def integers(count: int, most: int = 1_000_000, seed: int = 1) -> list[int]:
    return Random(seed).choices(range(1, most + 1), k=count)


def letters(count: int, seed: int = 1) -> str:
    return "".join(Random(seed).choices("acgt", k=count))


def matrix(rows: int, columns: int, seed: int = 1) -> list[list[float]]:
    rng = Random(seed)
    return [[rng.random() for _ in range(columns)] for _ in range(rows)]


def numbers(count: int) -> Inputs:
    return {"numbers": integers(count)}


def graph(vertices: int) -> Inputs:
    return {"graph": [integers(3 + vertex % 5, vertices, vertex) for vertex in range(vertices)]}


def graph_from_zero(inputs: Inputs) -> Inputs:
    return {"graph": [[vertex - 1 for vertex in row] for row in inputs["graph"]]}


def items(count: int) -> Inputs:
    return {"weights": integers(count, 20), "values": integers(count, 100, 2), "room": 4 * count}


TUNING = [
    Program("tuning", *row)
    for row in [
        ("insertion_sort", numbers, 4000),
        ("merge_sort", numbers, 90_000),
        ("heapsort", numbers, 55_000),
        ("common_subsequence", lambda n: {"first": letters(n), "second": letters(n, 2)}, 1200),
        ("matrix_chain", lambda n: {"sizes": integers(n, 100)}, 200),
        ("sieve", lambda n: {"bound": n}, 2_500_000),
        ("matrix_product", lambda n: {"first": matrix(n, n), "second": matrix(n, n, 2)}, 150, 2),
        ("queens", lambda n: {"size": n}, 10, 4),
        ("breadth_first", graph, 850, 6, graph_from_zero),
        ("search_tree", numbers, 100_000),
        ("hit_or_miss", lambda n: {"throws": n}, 700_000),
        ("modular_inverses", lambda n: {"modulus": n}, 140_000),
    ]
]

HELD_OUT = [
    Program("held_out", *row)
    for row in [
        ("shell_sort", numbers, 50_000),
        ("quicksort", numbers, 90_000),
        ("huffman_cost", lambda n: {"frequencies": integers(n)}, 40_000),
        ("knapsack", items, 500, 3),
        ("rod_cutting", lambda n: {"prices": sorted(integers(n))}, 2800),
        ("floyd_warshall", lambda n: {"lengths": matrix(n, n)}, 150, 2),
        ("union_find", lambda n: {"sites": n}, 100_000),
        ("string_matching", lambda n: {"text": letters(n), "pattern": "acaca"}, 3_000_000),
        ("knight_moves", lambda n: {"size": n}, 450, 4),
        ("gamblers_ruin", lambda n: {"games": n}, 30_000, 1),
        ("linked_list", numbers, 5500),
        ("closest_pair", lambda n: {"places": [tuple(row) for row in matrix(n, 2)]}, 1100),
    ]
]
