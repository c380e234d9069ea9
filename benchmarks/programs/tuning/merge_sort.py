def merge_sort(a):
    sort_range(a, 0, len(a))


def sort_range(a, start, stop):
    if stop - start > 1:
        middle = (start + stop) // 2
        sort_range(a, start, middle)
        sort_range(a, middle, stop)
        merge(a, start, middle, stop)


def merge(a, start, middle, stop):
    left, right = a[start:middle], a[middle:stop]
    i = j = 0
    for k in range(start, stop):
        if j >= len(right) or (i < len(left) and left[i] <= right[j]):
            a[k] = left[i]
            i += 1
        else:
            a[k] = right[j]
            j += 1
