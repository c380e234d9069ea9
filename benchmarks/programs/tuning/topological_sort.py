WHITE, GRAY, BLACK = range(3)


def topological_sort(adjacent):
    n = len(adjacent)
    color = [WHITE] * n
    place = [0] * n
    stack = []
    for u in range(n):
        if color[u] == WHITE:
            visit(adjacent, u, color, stack)
    for i in range(1, n + 1):
        place[stack.pop()] = i
    return place


def visit(adjacent, u, color, stack):
    color[u] = GRAY
    for v in adjacent[u]:
        if color[v] == WHITE:
            visit(adjacent, v, color, stack)
        elif color[v] == GRAY:
            raise ValueError("the graph has a cycle")
    color[u] = BLACK
    stack.append(u)
