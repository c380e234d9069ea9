def frequency_count(a):
    count = {a[0]: 1}
    commonest = a[0]
    for x in a[1:]:
        if x in count:
            count[x] += 1
        else:
            count[x] = 1
        if count[x] > count[commonest]:
            commonest = x
    return [commonest, count[commonest]]
