from math import inf


def prim(adjacent):
    n = len(adjacent)
    key = [inf] * n
    reached = [False] * n
    heap = []
    heap_insert(heap, (0, 0))
    total = 0
    while heap:
        weight, u = extract_min(heap)
        if not reached[u]:
            reached[u] = True
            total += weight
            for v, w in adjacent[u]:
                if not reached[v] and w < key[v]:
                    key[v] = w
                    heap_insert(heap, (w, v))
    return total


def heap_insert(heap, entry):
    heap.append(entry)
    i = len(heap) - 1
    while i > 0 and heap[parent := (i - 1) // 2][0] > heap[i][0]:
        heap[i], heap[parent] = heap[parent], heap[i]
        i = parent


def extract_min(heap):
    heap[0], heap[-1] = heap[-1], heap[0]
    least = heap.pop()
    min_heapify(heap, 0)
    return least


def min_heapify(heap, i):
    left, right = 2 * i + 1, 2 * i + 2
    smallest = i
    if left < len(heap) and heap[left][0] < heap[smallest][0]:
        smallest = left
    if right < len(heap) and heap[right][0] < heap[smallest][0]:
        smallest = right
    if smallest != i:
        heap[i], heap[smallest] = heap[smallest], heap[i]
        min_heapify(heap, smallest)
