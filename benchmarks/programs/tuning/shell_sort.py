def shell_sort(a):
    gap = len(a) // 2
    while gap:
        for j in range(gap, len(a)):
            item = a[j]
            i = j
            while i >= gap and a[i - gap] > item:
                a[i] = a[i - gap]
                i -= gap
            a[i] = item
        gap //= 2
