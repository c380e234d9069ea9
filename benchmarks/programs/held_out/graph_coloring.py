def graph_coloring(adjacency, m):
    return color_from(adjacency, m, [0] * len(adjacency), 0)


def color_from(adjacency, m, color, i):
    if i == len(adjacency):
        return 1
    ways = 0
    for c in range(m):
        color[i] = c
        if promising(adjacency, color, i):
            ways += color_from(adjacency, m, color, i + 1)
    return ways


def promising(adjacency, color, i):
    for j in range(i):  # noqa: SIM110 (all() would slow the baseline)
        if adjacency[i][j] == 1 and color[i] == color[j]:
            return False
    return True
