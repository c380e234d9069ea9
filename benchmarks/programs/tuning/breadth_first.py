from collections import deque


def breadth_first(adjacent):
    total = 0
    for source in range(len(adjacent)):
        distance = [None] * len(adjacent)
        distance[source] = 0
        queue = deque([source])
        while queue:
            u = queue.popleft()
            total += distance[u]
            for v in adjacent[u]:
                if distance[v] is None:
                    distance[v] = distance[u] + 1
                    queue.append(v)
    return total
