def quicksort(a):
    sort_range(a, 0, len(a) - 1, is_larger)


def is_larger(a, b):
    return a > b


def sort_range(a, low, high, precedes):
    if low < high:
        middle = partition(a, low, high, precedes)
        sort_range(a, low, middle - 1, precedes)
        sort_range(a, middle + 1, high, precedes)


def partition(a, low, high, precedes):
    pivot = a[high]
    i = low
    for j in range(low, high):
        if precedes(a[j], pivot):
            a[i], a[j] = a[j], a[i]
            i += 1
    a[i], a[high] = a[high], a[i]
    return i
