from random import random


def randomized_select(a, i):
    return select(a.copy(), 0, len(a) - 1, i)


def select(a, p, r, i):
    if p == r:
        return a[p]
    q = randomized_partition(a, p, r)
    k = q - p + 1
    if i == k:
        return a[q]
    if i < k:
        return select(a, p, q - 1, i)
    return select(a, q + 1, r, i - k)


def randomized_partition(a, p, r):
    k = p + int(random() * (r - p + 1))
    a[r], a[k] = a[k], a[r]
    x = a[r]
    i = p - 1
    for j in range(p, r):
        if a[j] <= x:
            i += 1
            a[i], a[j] = a[j], a[i]
    a[i + 1], a[r] = a[r], a[i + 1]
    return i + 1
