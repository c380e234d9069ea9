from math import inf


def multiway_merge(lists):
    k = len(lists)
    heap = list(range(k))
    head = [run[0] for run in lists]
    following = [1] * k
    total = sum(len(run) for run in lists)
    for i in range(k // 2 - 1, -1, -1):
        sink(heap, head, i, k)
    merged = []
    for _ in range(total):
        i = heap[0]
        merged.append(head[i])
        if following[i] < len(lists[i]):
            head[i] = lists[i][following[i]]
            following[i] += 1
        else:
            head[i] = inf
        sink(heap, head, 0, k)
    return merged


def sink(heap, key, i, n):
    while (j := 2 * i + 1) < n:
        if j + 1 < n and key[heap[j + 1]] < key[heap[j]]:
            j += 1
        if key[heap[i]] <= key[heap[j]]:
            break
        heap[i], heap[j] = heap[j], heap[i]
        i = j
