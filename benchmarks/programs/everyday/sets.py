"""Programs that keep sets."""

from benchmarks.programs.everyday import beside


@beside(
    20_000,
    """
    for u ← 1 to 10
        Adj[u] ← ∅
    for v ← 1 to n
        u ← 1 + v mod 10
        Adj[u] ← Adj[u] ∪ {v}
    answer ← |Adj[1]|
    """,
)
def adjacency_sets(n: int) -> float:
    adj: dict[int, set[int]] = {u: set() for u in range(1, 11)}
    for v in range(1, n + 1):
        adj[1 + v % 10].add(v)
    return len(adj[1])


@beside(
    20_000,
    """
    procedure Add-Edge(Adj, u, v)
        Adj[u] ← Adj[u] ∪ {v}
    let Adj[1…10] be a new array
    for u ← 1 to 10
        Adj[u] ← ∅
    for v ← 1 to n
        Add-Edge(Adj, 1 + v mod 10, v)
    answer ← 0
    for u ← 1 to 10
        for each v ∈ Adj[u]
            answer ← answer + v
    """,
)
def adjacency_sets_in_array(n: int) -> float:
    def add_edge(adj: list[set[int]], u: int, v: int) -> None:
        adj[u].add(v)

    adj: list[set[int]] = [set() for _ in range(10)]
    for v in range(1, n + 1):
        add_edge(adj, v % 10, v)
    total = 0
    for u in range(10):
        for v in adj[u]:
            total += v
    return total


@beside(
    10_000,
    """
    G ← new graph
    G.seen ← ∅
    for v ← 1 to n
        G.seen ← G.seen ∪ {v}
    answer ← |G.seen|
    """,
)
def set_in_a_field(n: int) -> float:
    class Graph:
        seen: set[int]

    graph = Graph()
    graph.seen = set()
    for v in range(1, n + 1):
        graph.seen.add(v)
    return len(graph.seen)


@beside(
    10_000,
    """
    function Visit(S, v)
        S ← S ∪ {v}
        return S
    seen ← ∅
    for v ← 1 to n
        seen ← Visit(seen, v)
    answer ← |seen|
    """,
)
def set_passed_and_returned(n: int) -> float:
    def visit(seen: set[int], v: int) -> set[int]:
        seen.add(v)
        return seen

    seen: set[int] = set()
    for v in range(1, n + 1):
        seen = visit(seen, v)
    return len(seen)


@beside(
    10_000,
    """
    S ← ∅
    for v ← 1 to n
        S ← {v} ∪ S
    answer ← |S|
    """,
)
def member_first(n: int) -> float:
    members = set()
    for v in range(1, n + 1):
        members.add(v)
    return len(members)


@beside(
    10_000,
    """
    S ← {0}
    for v ← 1 to n
        S ← (S − {v div 2}) ∪ {v}
    answer ← |S|
    """,
)
def swap_a_member(n: int) -> float:
    members = {0}
    for v in range(1, n + 1):
        members.discard(v // 2)
        members.add(v)
    return len(members)


@beside(
    4_000,
    """
    V ← ∅
    S ← ∅
    for v ← 1 to n
        V ← V ∪ {v}
        if v mod 3 = 0 then S ← S ∪ {v}
    answer ← 0
    for v ← 1 to n
        if v ∈ V − S then answer ← answer + 1
        if v ∉ V ∪ S then answer ← answer + 1
    """,
)
def member_of_a_difference(n: int) -> float:
    vertices, chosen, count = set(), set(), 0
    for v in range(1, n + 1):
        vertices.add(v)
        if v % 3 == 0:
            chosen.add(v)
    for v in range(1, n + 1):
        if v in vertices and v not in chosen:
            count += 1
        if v not in vertices and v not in chosen:
            count += 1
    return count


@beside(
    4_000,
    """
    S ← ∅
    for v ← 1 to n
        S ← S ∪ {2v}
    answer ← 0
    for v ← 1 to n
        answer ← answer + |S ∩ {v, v + 3}|
    """,
)
def small_intersections(n: int) -> float:
    members, count = set(), 0
    for v in range(1, n + 1):
        members.add(2 * v)
    for v in range(1, n + 1):
        count += len(members & {v, v + 3})
    return count


@beside(
    4_000,
    """
    A ← ∅
    B ← ∅
    for v ← 1 to n
        A ← A ∪ {(7919v) mod 10007}
        B ← B ∪ {(4231v) mod 10007}
    answer ← 0
    for k ← 1 to 30
        answer ← answer + |A ∪ B| + |A ∩ B| + |A − B|
        if A ⊆ B then answer ← 0
    """,
)
def large_set_algebra(n: int) -> float:
    a, b, count = set(), set(), 0
    for v in range(1, n + 1):
        a.add(7919 * v % 10007)
        b.add(4231 * v % 10007)
    for _ in range(30):
        count += len(a | b) + len(a & b) + len(a - b)
        if a <= b:
            count = 0
    return count


@beside(
    60_000,
    """
    answer ← 0
    for i ← 1 to n
        if i mod 12 ∈ {4, 6, 9, 11} then answer ← answer + 1
    """,
)
def member_of_a_display(n: int) -> float:
    count = 0
    for i in range(1, n + 1):
        if i % 12 in {4, 6, 9, 11}:
            count += 1
    return count


@beside(
    1_000,
    """
    Q ← ∅
    for v ← 1 to n
        Q ← Q ∪ {(7919v) mod 10007}
    answer ← 0
    while Q ≠ ∅
        u ← min(Q)
        Q ← Q − {u}
        answer ← (3 * answer + u) mod 1000003
    """,
)
def least_first(n: int) -> float:
    waiting, answer = set(), 0
    for v in range(1, n + 1):
        waiting.add(7919 * v % 10007)
    while waiting:
        u = min(waiting)
        waiting.remove(u)
        answer = (3 * answer + u) % 1000003
    return answer


@beside(
    3_000,
    """
    Q ← ∅
    for v ← 1 to n
        Q ← Q ∪ {(7919v) mod 10007}
    answer ← 0
    for k ← 1 to 50
        for each v ∈ Q
            answer ← answer + v
    """,
)
def any_member(n: int) -> float:
    members, total = set(), 0
    for v in range(1, n + 1):
        members.add(7919 * v % 10007)
    for _ in range(50):
        for v in members:
            total += v
    return total


@beside(
    30_000,
    """
    seen ← {(0, 0)}
    x ← y ← 0
    for i ← 1 to n
        x ← (x + i) mod 211
        y ← (y + x) mod 223
        if (x, y) ∉ seen then Insert(seen, (x, y))
    answer ← |seen|
    """,
)
def visited_cells(n: int) -> float:
    seen, x, y = {(0, 0)}, 0, 0
    for i in range(1, n + 1):
        x = (x + i) % 211
        y = (y + x) % 223
        if (x, y) not in seen:
            seen.add((x, y))
    return len(seen)
