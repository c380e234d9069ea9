from random import random


def birthday_problem(trials):
    people = 0
    for _ in range(trials):
        seen = set()
        day = 1 + int(random() * 365)
        while day not in seen:
            seen.add(day)
            day = 1 + int(random() * 365)
        people += len(seen) + 1
    return people / trials
