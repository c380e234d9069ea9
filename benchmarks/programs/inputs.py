"""Seeded inputs of any size for the classic programs."""

from random import Random
from typing import Any

Inputs = dict[str, Any]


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


def keys_and_queries(count: int) -> Inputs:
    return {"numbers": integers(count, 10 * count), "wanted": integers(count, 10 * count, 2)}


def sorted_keys_and_queries(count: int) -> Inputs:
    inputs = keys_and_queries(count)
    return inputs | {"numbers": sorted(inputs["numbers"])}


def sorted_runs(count: int) -> Inputs:
    return {"runs": [sorted(integers(count, seed=run)) for run in range(count)]}


def acyclic_graph(vertices: int) -> Inputs:
    rng = Random(1)
    order = rng.sample(range(1, vertices + 1), vertices)
    rows: list[list[int]] = [[] for _ in order]
    for place, vertex in enumerate(order[:-1]):
        rows[vertex - 1] = [order[rng.randrange(place + 1, vertices)] for _ in range(3 + place % 5)]
    return {"graph": rows}


def numbers_and_goal(count: int) -> Inputs:
    chosen = sorted(integers(count, 100))
    return {"numbers": chosen, "goal": sum(chosen[::2])}


def odd_candidates(count: int) -> Inputs:
    return {"candidates": [2 * half + 1 for half in integers(count, 500_000_000)], "trials": 10}


def linear_system(size: int) -> Inputs:
    return {"coefficients": matrix(size, size), "constants": matrix(1, size, 2)[0]}


def connected_edges(vertices: int) -> list[tuple[int, int, int]]:
    """Random weighted edges, with a ring among them so that every vertex is reached."""
    rng = Random(1)
    return [
        (u, v, rng.randint(1, 1000))
        for u in range(1, vertices + 1)
        for v in [u % vertices + 1, *rng.choices(range(1, vertices + 1), k=3)]
        if u != v
    ]


def edges_from_zero(inputs: Inputs) -> Inputs:
    return inputs | {"edges": [(u - 1, v - 1, weight) for u, v, weight in inputs["edges"]]}


def weighted_graph(vertices: int) -> Inputs:
    rows: list[list[tuple[int, int]]] = [[] for _ in range(vertices)]
    for u, v, weight in connected_edges(vertices):
        rows[u - 1].append((v, weight))
        rows[v - 1].append((u, weight))
    return {"graph": rows}


def weighted_graph_from_zero(inputs: Inputs) -> Inputs:
    return {"graph": [[(v - 1, weight) for v, weight in row] for row in inputs["graph"]]}


def probabilities(count: int) -> Inputs:
    weights = integers(count, 100)
    total = sum(weights)
    return {"chances": [weight / total for weight in weights]}


def graph_to_color(vertices: int) -> Inputs:
    rng = Random(2)
    adjacency = [[0] * vertices for _ in range(vertices)]
    for u in range(vertices):
        for v in rng.sample(range(u), min(u, 2)):
            adjacency[u][v] = adjacency[v][u] = 1
    return {"adjacency": adjacency, "colors": 4}
