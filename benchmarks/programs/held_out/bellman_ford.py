from math import inf


def bellman_ford(n, edges):
    d = [inf] * n
    d[0] = 0
    for _ in range(n - 1):
        for u, v, w in edges:
            relax(d, u, v, w)
    for u, v, w in edges:
        if d[v] > d[u] + w:
            raise ValueError("the graph has a negative cycle")
    return d


def relax(d, u, v, w):
    if d[v] > d[u] + w:
        d[v] = d[u] + w
