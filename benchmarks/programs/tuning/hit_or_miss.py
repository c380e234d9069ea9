from math import sqrt
from random import random


def hit_or_miss(n):
    return 4 * area(circle, n) + area(parabola, n)


def circle(x):
    return sqrt(1 - x * x)


def parabola(x):
    return 4 * x * (1 - x)


def area(f, n):
    hits = 0
    for _ in range(n):
        x = random()
        y = random()
        if y <= f(x):
            hits += 1
    return hits / n
