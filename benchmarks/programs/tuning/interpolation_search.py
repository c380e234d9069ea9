def interpolation_search(a, keys):
    found = 0
    for key in keys:
        if position(a, key) != -1:
            found += 1
    return found


def position(a, key):
    left, right = 0, len(a) - 1
    while left <= right and a[left] <= key <= a[right]:
        if a[left] == a[right]:
            return left
        probe = left + (key - a[left]) * (right - left) // (a[right] - a[left])
        if a[probe] == key:
            return probe
        if a[probe] < key:
            left = probe + 1
        else:
            right = probe - 1
    return -1
