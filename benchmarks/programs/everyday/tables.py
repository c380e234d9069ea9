"""Programs that keep tables, many of which stand for arrays."""

from benchmarks.programs.everyday import beside


@beside(
    4_000,
    """
    T ← new table
    answer ← 0
    for i ← 1 to n
        if i div 2 ∈ keys(T) then answer ← answer + 1
        T[i] ← i
    """,
)
def key_tests(n: int) -> float:
    table, count = {}, 0
    for i in range(1, n + 1):
        if i // 2 in table:
            count += 1
        table[i] = i
    return count


@beside(
    4_000,
    """
    T ← new table
    answer ← 0
    for i ← 1 to n
        T[3i] ← i
        answer ← answer + length(keys(T))
    """,
)
def count_of_keys(n: int) -> float:
    table, total = {}, 0
    for i in range(1, n + 1):
        table[3 * i] = i
        total += len(table)
    return total


@beside(
    2_000,
    """
    T[1] ← 1
    for i ← 2 to n
        T[i] ← (last(T) + first(T) + i) mod 1000
    answer ← T[n]
    """,
)
def last_of_a_growing_table(n: int) -> float:
    entries = [1]
    for i in range(2, n + 1):
        entries.append((entries[-1] + entries[0] + i) % 1000)
    return entries[-1]


@beside(
    20_000,
    """
    for i ← 1 to n
        T[i] ← i
    answer ← 0
    for i ← 1 to n
        answer ← answer + last(T)
    """,
)
def last_of_a_table(n: int) -> float:
    entries, total = [], 0
    for i in range(1, n + 1):
        entries.append(i)
    for _ in range(n):
        total += entries[-1]
    return total


@beside(
    2_000,
    """
    function Search(A[1…m], x)
        low ← 1
        high ← m
        while low < high
            mid ← ⌊(low + high) / 2⌋
            if A[mid] < x then low ← mid + 1 else high ← mid
        return low
    for i ← 1 to n
        T[i] ← 2i
    answer ← 0
    for i ← 1 to n
        answer ← answer + Search(T, i)
    """,
)
def table_under_a_header(n: int) -> float:
    def search(entries: list[int], x: int) -> int:
        low, high = 0, len(entries) - 1
        while low < high:
            mid = (low + high) // 2
            if entries[mid] < x:
                low = mid + 1
            else:
                high = mid
        return low + 1

    entries = [2 * i for i in range(1, n + 1)]
    return sum(search(entries, i) for i in range(1, n + 1))


@beside(
    2_000,
    """
    procedure Swap(A[1…m], i, j)
        exchange A[i] ↔ A[j]
    for i ← 1 to n
        T[i] ← i
    for i ← 1 to n
        Swap(T, i, 1 + i² mod n)
    answer ← T[1]
    """,
)
def table_written_under_a_header(n: int) -> float:
    def swap(entries: list[int], i: int, j: int) -> None:
        entries[i], entries[j] = entries[j], entries[i]

    entries = list(range(1, n + 1))
    for i in range(1, n + 1):
        swap(entries, i - 1, i * i % n)
    return entries[0]


@beside(
    20_000,
    """
    k ← 10
    for a ← 1 to k
        Q(a) ← 0
        N(a) ← 0
    for t ← 1 to n
        if t mod 10 = 0 then A ← 1 + (t div 10) mod k else A ← argmax(Q)
        N(A) ← N(A) + 1
        Q(A) ← Q(A) + (((t * A) mod 7) − Q(A)) / N(A)
    answer ← max(Q)
    """,
)
def action_values(n: int) -> float:
    values, counts = [0.0] * 10, [0] * 10
    for t in range(1, n + 1):
        a = (t // 10) % 10 if t % 10 == 0 else values.index(max(values))
        counts[a] += 1
        values[a] += (t * (a + 1) % 7 - values[a]) / counts[a]
    return max(values)


@beside(
    20_000,
    """
    k ← 10
    for a ← 1 to k
        Q(a) ← 0
    for t ← 1 to n
        A ← argmax_a Q(a)
        Q(A) ← Q(A) + 0.1 * (((t * A) mod 7) − 4 − Q(A))
    answer ← max_a Q(a)
    """,
)
def action_values_by_big_operator(n: int) -> float:
    values = [0.0] * 10
    for t in range(1, n + 1):
        a = values.index(max(values))
        values[a] += 0.1 * (t * (a + 1) % 7 - 4 - values[a])
    return max(values)


@beside(
    5_000,
    """
    for s ← 1 to 48
        for a ← 1 to 4
            Q(s, a) ← 0
    S ← 1
    for t ← 1 to n
        A ← argmax_a Q(S, a)
        S′ ← 1 + (S * A + t) mod 48
        Q(S, A) ← Q(S, A) + 0.5 * (−1 + 0.9 * max_a Q(S′, a) − Q(S, A))
        S ← S′
    answer ← Q(1, 1)
    """,
)
def state_action_values(n: int) -> float:
    values, s = [[0.0] * 4 for _ in range(48)], 0
    for t in range(1, n + 1):
        row = values[s]
        a = row.index(max(row))
        s = ((s + 1) * (a + 1) + t) % 48
        row[a] += 0.5 * (-1 + 0.9 * max(values[s]) - row[a])
    return values[0][0]


@beside(
    40_000,
    """
    m ← ⌊√n⌋
    for i ← 0 to m
        c[i, 0] ← 1
    for j ← 0 to m
        c[0, j] ← 1
    for i ← 1 to m
        for j ← 1 to m
            c[i, j] ← (c[i − 1, j] + c[i, j − 1]) mod 1000003
    answer ← c[m, m]
    """,
)
def grid_of_paths(n: int) -> float:
    m = int(n**0.5)
    paths = [[1] * (m + 1) for _ in range(m + 1)]
    for i in range(1, m + 1):
        for j in range(1, m + 1):
            paths[i][j] = (paths[i - 1][j] + paths[i][j - 1]) % 1000003
    return paths[m][m]


@beside(
    1_000,
    """
    T ← new table
    for i ← 1 to n
        T[(7919i) mod 10007] ← i
    answer ← 0
    for k ← 1 to 200
        answer ← answer + sum(values(T)) + max(values(T)) + min(keys(T))
    """,
)
def totals_of_a_table(n: int) -> float:
    table, total = {}, 0
    for i in range(1, n + 1):
        table[7919 * i % 10007] = i
    for _ in range(200):
        total += sum(table.values()) + max(table.values()) + min(table)
    return total


@beside(
    1_000,
    """
    T ← new table
    answer ← 0
    for i ← 1 to n
        if i ∈ values(T) then answer ← answer + 1
        T[(7919i) mod 10007] ← 2i
    """,
)
def member_of_values(n: int) -> float:
    table: dict[int, int] = {}
    count = 0
    for i in range(1, n + 1):
        if i in table.values():
            count += 1
        table[7919 * i % 10007] = 2 * i
    return count


@beside(
    40_000,
    """
    function Steps(x, memo)
        if x ∈ memo then return memo[x]
        if x mod 2 = 0 then r ← 1 + Steps(x div 2, memo) else r ← 1 + Steps(3x + 1, memo)
        memo[x] ← r
        return r
    memo ← new table
    memo[1] ← 0
    answer ← max_{i=1}^{n} Steps(i, memo)
    """,
)
def memoised(n: int) -> float:
    def steps(x: int, memo: dict[int, int]) -> int:
        if x in memo:
            return memo[x]
        memo[x] = 1 + steps(x // 2 if x % 2 == 0 else 3 * x + 1, memo)
        return memo[x]

    memo = {1: 0}
    return max(steps(i, memo) for i in range(1, n + 1))


@beside(
    1_000,
    """
    T ← new table
    for i ← 1 to n
        T[i] ← i
    answer ← 0
    for k ← 1 to 200
        U ← copy(T)
        U[k] ← 0
        if U ≠ T then answer ← answer + 1
    """,
)
def copies_of_a_table(n: int) -> float:
    table, count = {i: i for i in range(1, n + 1)}, 0
    for k in range(1, 201):
        other = table.copy()
        other[k] = 0
        if other != table:
            count += 1
    return count
