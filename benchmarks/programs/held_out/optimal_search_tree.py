from math import inf


def optimal_search_tree(p):
    n = len(p)
    e = [[0.0] * (n + 1) for _ in range(n + 1)]
    w = [[0.0] * (n + 1) for _ in range(n + 1)]
    for length in range(1, n + 1):
        for i in range(n - length + 1):
            j = i + length
            e[i][j] = inf
            w[i][j] = w[i][j - 1] + p[j - 1]
            for r in range(i, j):
                t = e[i][r] + e[r + 1][j] + w[i][j]
                if t < e[i][j]:
                    e[i][j] = t
    return e[0][n]
