from random import random


def union_find(n):
    parent, rank = list(range(n)), [0] * n
    parts = n
    for _ in range(2 * n):
        x = find(parent, int(random() * n))
        y = find(parent, int(random() * n))
        if x != y:
            parts -= 1
            if rank[x] > rank[y]:
                parent[y] = x
            else:
                parent[x] = y
                if rank[x] == rank[y]:
                    rank[y] += 1
    return parts


def find(parent, x):
    if parent[x] != x:
        parent[x] = find(parent, parent[x])
    return parent[x]
