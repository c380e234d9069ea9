"""The classic programs, and their inputs.

`NAME.pseudo` and `NAME.py` hold the same algorithm, in a procedure called NAME. The compiler is tuned on
`tuning/`; the figures of record come from `held_out/`, which it must never be tuned on. To tune on
those, move them to `tuning/`, and have new ones written by someone who has not seen the compiler.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.programs.inputs import (
    Inputs,
    acyclic_graph,
    connected_edges,
    edges_from_zero,
    graph,
    graph_from_zero,
    graph_to_color,
    integers,
    items,
    keys_and_queries,
    letters,
    linear_system,
    matrix,
    numbers,
    numbers_and_goal,
    odd_candidates,
    probabilities,
    sorted_keys_and_queries,
    sorted_runs,
    weighted_graph,
    weighted_graph_from_zero,
)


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
        ("selection_sort", numbers, 4300, 6),
        ("radix_sort", numbers, 220_000, 6),
        ("interpolation_search", sorted_keys_and_queries, 210_000, 6),
        ("multiway_merge", sorted_runs, 440, 3),
        ("topological_sort", acyclic_graph, 190_000, 6, graph_from_zero),
        ("edit_distance", lambda n: {"source": letters(n), "target": letters(n, 2)}, 880, 6),
        ("change_making", lambda n: {"coins": [1, 2, 5, 10, 20, 50, 100, 200], "amount": n}, 210_000, 6),
        ("subset_sum", numbers_and_goal, 22, 6),
        ("miller_rabin", odd_candidates, 30_000, 6),
        ("gaussian_elimination", linear_system, 240, 2),
        ("birthday_problem", lambda n: {"trials": n}, 50_000, 1),
        ("rabin_karp", lambda n: {"text": letters(n), "pattern": "gatta"}, 1_250_000, 6),
        ("linear_probing", keys_and_queries, 430_000, 6),
        ("avl_tree", numbers, 36_000, 6),
    ]
]

HELD_OUT = [
    Program("held_out", *row)
    for row in [
        ("bubble_sort", numbers, 2700, 6),
        ("randomized_select", lambda n: {"numbers": integers(n), "rank": (n + 1) // 2}, 1_200_000, 6),
        ("maximum_subarray", lambda n: {"changes": [x - 101 for x in integers(n, 201)]}, 160_000, 6),
        ("prim", weighted_graph, 22_000, 6, weighted_graph_from_zero),
        ("bellman_ford", lambda n: {"vertices": n, "edges": connected_edges(n)}, 920, 6, edges_from_zero),
        ("optimal_search_tree", probabilities, 245, 6),
        ("increasing_subsequence", numbers, 3400, 6),
        ("graph_coloring", graph_to_color, 14, 4),
        ("euler_totient", lambda n: {"bound": n}, 75_000, 6),
        ("runge_kutta", lambda n: {"steps": n}, 430_000, 6),
        ("single_server_queue", lambda n: {"ticks": n}, 1_900_000, 20),
        ("longest_palindrome", lambda n: {"text": letters(n)}, 480_000, 6),
        (
            "frequency_count",
            lambda n: {"numbers": [x * 7919 for x in integers(n, n // 10 + 2)]},
            1_000_000,
            6,
        ),
        ("josephus", lambda n: {"people": n, "stride": 10}, 240_000, 6),
    ]
]
