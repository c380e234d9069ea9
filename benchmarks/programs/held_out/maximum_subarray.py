from math import inf


def maximum_subarray(a):
    _, _, total = best_within(a, 0, len(a) - 1)
    return total


def best_within(a, low, high):
    if low == high:
        return low, high, a[low]
    mid = (low + high) // 2
    left_low, left_high, left_sum = best_within(a, low, mid)
    right_low, right_high, right_sum = best_within(a, mid + 1, high)
    cross_low, cross_high, cross_sum = best_crossing(a, low, mid, high)
    if left_sum >= right_sum and left_sum >= cross_sum:
        return left_low, left_high, left_sum
    if right_sum >= cross_sum:
        return right_low, right_high, right_sum
    return cross_low, cross_high, cross_sum


def best_crossing(a, low, mid, high):
    left_sum = -inf
    total = 0
    for i in range(mid, low - 1, -1):
        total += a[i]
        if total > left_sum:
            left_sum = total
            start = i
    right_sum = -inf
    total = 0
    for j in range(mid + 1, high + 1):
        total += a[j]
        if total > right_sum:
            right_sum = total
            finish = j
    return start, finish, left_sum + right_sum
