from math import inf, sqrt


def closest_pair(points):
    least = inf
    for i in range(len(points)):
        for j in range(i + 1, len(points)):
            least = min(least, distance(points[i], points[j]))
    return least


def distance(a, b):
    x1, y1 = a
    x2, y2 = b
    return sqrt((x1 - x2) ** 2 + (y1 - y2) ** 2)
