"""Programs that grow, search and pass on arrays."""

from collections import deque

from benchmarks.programs.everyday import beside


@beside(
    10_000,
    """
    L ← []
    for i ← 1 to n
        L ← concat(L, [i])
    answer ← length(L)
    """,
)
def grow_by_concat(n: int) -> float:
    entries = []
    for i in range(1, n + 1):
        entries.append(i)
    return len(entries)


@beside(
    3_000,
    """
    let A[1…n] be a new array
    A[1] ← 1
    for i ← 2 to n
        A[i] ← A[i − 1] + 1
    answer ← 0
    for i ← 1 to n
        answer ← answer + last(A) + first(A)
    """,
)
def last_of_a_new_array(n: int) -> float:
    entries, total = [1] * n, 0
    for i in range(1, n):
        entries[i] = entries[i - 1] + 1
    for _ in range(n):
        total += entries[-1] + entries[0]
    return total


@beside(
    3_000,
    """
    v ← 0.5 * ones(n)
    answer ← 0
    for i ← 1 to n
        answer ← answer + last(v)
    """,
)
def last_of_a_vector(n: int) -> float:
    entries, total = [0.5] * n, 0.0
    for _ in range(n):
        total += entries[-1]
    return total


@beside(
    1_000,
    """
    let A[1…n] be a new array
    A[1] ← 1
    for i ← 2 to n
        A[i] ← (7 * A[i − 1]) mod 10007
    answer ← 0
    for k ← 1 to 200
        answer ← answer + max(A) + sum(A)
    """,
)
def greatest_of_a_new_array(n: int) -> float:
    entries, total = [1] * n, 0
    for i in range(1, n):
        entries[i] = 7 * entries[i - 1] % 10007
    for _ in range(200):
        total += max(entries) + sum(entries)
    return total


@beside(
    1_000,
    """
    seen ← []
    for i ← 1 to n
        p ← (i² mod 31, i mod 37)
        if p ∉ seen then append(seen, p)
    answer ← length(seen)
    """,
)
def search_among_pairs(n: int) -> float:
    seen = []
    for i in range(1, n + 1):
        pair = (i * i % 31, i % 37)
        if pair not in seen:
            seen.append(pair)
    return len(seen)


@beside(
    1_000,
    """
    L ← []
    answer ← 0
    for i ← 1 to n
        x ← new node
        if not contains(L, x) then answer ← answer + 1
        append(L, x)
    """,
)
def search_among_objects(n: int) -> float:
    nodes: list[object] = []
    count = 0
    for _ in range(n):
        node = object()
        if node not in nodes:
            count += 1
        nodes.append(node)
    return count


@beside(
    40_000,
    """
    goal ← (3, 4)
    answer ← 0
    for i ← 1 to n
        if (i mod 5, i mod 7) = goal then answer ← answer + 1
    """,
)
def equal_pairs(n: int) -> float:
    goal, count = (3, 4), 0
    for i in range(1, n + 1):
        if (i % 5, i % 7) == goal:
            count += 1
    return count


@beside(
    40_000,
    """
    Q ← ∅
    for i ← 1 to n
        Enqueue(Q, i)
    answer ← 0
    while Q ≠ ∅
        if Q[1] ∈ Q then answer ← answer + Dequeue(Q)
    """,
)
def queue_that_is_searched(n: int) -> float:
    queue: deque[int] = deque()
    for i in range(1, n + 1):
        queue.append(i)
    total = 0
    while queue:
        if queue[0] in queue:
            total += queue.popleft()
    return total


@beside(
    10_000,
    """
    L ← range(n)
    answer ← 0
    while L ≠ ∅
        answer ← answer + first(L)
        L ← rest(L)
    """,
)
def first_and_rest(n: int) -> float:
    entries, total = list(range(n)), 0
    while entries:
        total += entries[0]
        entries = entries[1:]
    return total


@beside(
    4_000,
    """
    function Find(A[l…r], x)
        if l ≥ r then return l
        m ← ⌊(l + r) / 2⌋
        if A[m] < x then return Find(A[m + 1…r], x)
        return Find(A[l…m], x)
    A ← range(n)
    answer ← 0
    for x ← 1 to n
        answer ← answer + Find(A, x − 1)
    """,
)
def halving_a_subarray(n: int) -> float:
    def find(entries: list[int], low: int, high: int, x: int) -> int:
        if low >= high:
            return low + 1
        mid = (low + high) // 2
        return find(entries, mid + 1, high, x) if entries[mid] < x else find(entries, low, mid, x)

    entries = list(range(n))
    return sum(find(entries, 0, n - 1, x) for x in range(n))


@beside(
    10_000,
    """
    procedure Quicksort(A[l…r])
        if l < r
            p ← A[r]
            s ← l
            for j ← l to r − 1
                if A[j] < p
                    exchange A[s] ↔ A[j]
                    s ← s + 1
            exchange A[s] ↔ A[r]
            Quicksort(A[l…s − 1])
            Quicksort(A[s + 1…r])
    A ← zeros(n)
    for i ← 1 to n
        A[i] ← (7919i) mod 100003
    Quicksort(A)
    answer ← A[n div 2]
    """,
)
def quicksort_on_subarrays(n: int) -> float:
    def quicksort(a: list[int], low: int, high: int) -> None:
        if low < high:
            pivot, split = a[high], low
            for j in range(low, high):
                if a[j] < pivot:
                    a[split], a[j] = a[j], a[split]
                    split += 1
            a[split], a[high] = a[high], a[split]
            quicksort(a, low, split - 1)
            quicksort(a, split + 1, high)

    entries = [7919 * i % 100003 for i in range(1, n + 1)]
    quicksort(entries, 0, n - 1)
    return entries[n // 2 - 1]


@beside(
    3_000,
    """
    answer ← 0
    for k ← 1 to n
        for each d ∈ range(2, n)
            if k mod d = 0 or d > 20 then break
            answer ← answer + 1
    """,
)
def walk_a_range(n: int) -> float:
    count = 0
    for k in range(1, n + 1):
        for d in range(2, n):
            if k % d == 0 or d > 20:
                break
            count += 1
    return count


@beside(
    2_000,
    """
    A ← zeros(n)
    for i ← 1 to n
        A[i] ← (7919i) mod 10007
    for k ← 1 to 200
        sort(A)
        reverse(A)
    answer ← A[1]
    """,
)
def sort_and_reverse(n: int) -> float:
    entries = [7919 * i % 10007 for i in range(1, n + 1)]
    for _ in range(200):
        entries.sort()
        entries.reverse()
    return entries[0]


@beside(
    1_000,
    """
    E ← []
    for i ← 1 to n
        append(E, (i, i + 1))
    answer ← 0
    for k ← 1 to 200
        F ← copy(E)
        answer ← answer + length(F)
    """,
)
def copies_of_pairs(n: int) -> float:
    edges, total = [(i, i + 1) for i in range(1, n + 1)], 0
    for _ in range(200):
        total += len(edges.copy())
    return total


@beside(
    60_000,
    """
    best ← nil
    for i ← 1 to n
        x ← (7919i) mod 10007
        if best = nil or x > best then best ← x
    answer ← best
    """,
)
def best_so_far_from_nil(n: int) -> float:
    best = None
    for i in range(1, n + 1):
        x = 7919 * i % 10007
        if best is None or x > best:
            best = x
    return best or 0


@beside(
    40_000,
    """
    head ← nil
    for i ← 1 to n
        x ← new node
        x.key ← i
        x.next ← head
        head ← x
    answer ← 0
    while head ≠ nil
        answer ← answer + head.key
        head ← head.next
    """,
)
def linked_list(n: int) -> float:
    class Node:
        key: int
        next: "Node | None"

    head, total = None, 0
    for i in range(1, n + 1):
        node = Node()
        node.key, node.next = i, head
        head = node
    while head is not None:
        total += head.key
        head = head.next
    return total


@beside(
    40_000,
    """
    m ← ⌊√n⌋
    M ← ones(m, m)
    answer ← 0
    for j ← 1 to m
        answer ← answer + sum(M[·, j]) + max(M[j, ·])
    """,
)
def column_sums(n: int) -> float:
    m = int(n**0.5)
    rows = [[1] * m for _ in range(m)]
    return sum(sum(row[j] for row in rows) + max(rows[j]) for j in range(m))


@beside(
    40_000,
    """
    function Total(A)
        s ← 0
        for i ← first_index(A) to first_index(A) + length(A) − 1
            s ← s + A[i]
        return s
    A ← ones(0…n)
    if n mod 2 = 1 then A ← ones(n)
    for i ← 1 to n
        A[i] ← A[i] + i
    answer ← Total(A)
    """,
)
def arrays_from_both_ends(n: int) -> float:
    entries, total = [1] * (n + 1), 0
    for i in range(1, n + 1):
        entries[i] += i
    for i in range(len(entries)):
        total += entries[i]
    return total
