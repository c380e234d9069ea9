def huffman_cost(weights):
    heap = []
    for weight in weights:
        insert(heap, weight)
    cost = 0
    while len(heap) > 1:
        joined = extract_min(heap) + extract_min(heap)
        cost += joined
        insert(heap, joined)
    return cost


def insert(heap, item):
    i = len(heap)
    heap.append(item)
    while i > 0 and heap[parent := (i - 1) // 2] > item:
        heap[i] = heap[parent]
        i = parent
    heap[i] = item


def extract_min(heap):
    least = heap[0]
    item = heap.pop()
    i, size = 0, len(heap)
    while (child := 2 * i + 1) < size:
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if item <= heap[child]:
            break
        heap[i] = heap[child]
        i = child
    if heap:
        heap[i] = item
    return least
