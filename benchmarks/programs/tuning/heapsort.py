def heapsort(a):
    for i in reversed(range(len(a) // 2)):
        max_heapify(a, i, len(a))
    for last in range(len(a) - 1, 0, -1):
        a[0], a[last] = a[last], a[0]
        max_heapify(a, 0, last)


def max_heapify(a, i, size):
    left = 2 * i + 1
    right = left + 1
    largest = left if left < size and a[left] > a[i] else i
    if right < size and a[right] > a[largest]:
        largest = right
    if largest != i:
        a[i], a[largest] = a[largest], a[i]
        max_heapify(a, largest, size)
