def subset_sum(a, goal):
    return extend(a, goal, 0, 0, sum(a))


def extend(a, goal, i, chosen, remaining):
    if chosen == goal:
        return 1
    if i >= len(a) or chosen + a[i] > goal or chosen + remaining < goal:
        return 0
    taking = extend(a, goal, i + 1, chosen + a[i], remaining - a[i])
    leaving = extend(a, goal, i + 1, chosen, remaining - a[i])
    return taking + leaving
