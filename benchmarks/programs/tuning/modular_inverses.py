def modular_inverses(n):
    total = 0
    for a in range(1, n):
        d, x, _ = extended_euclid(a, n)
        if d == 1:
            total += x % n
    return total


def extended_euclid(a, b):
    if b == 0:
        return a, 1, 0
    d, x, y = extended_euclid(b, a % b)
    return d, y, x - a // b * y
