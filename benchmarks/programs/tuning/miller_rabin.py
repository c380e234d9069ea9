from random import random


def miller_rabin(candidates, trials):
    primes = 0
    for n in candidates:
        if probably_prime(n, trials):
            primes += 1
    return primes


def probably_prime(n, trials):
    for _ in range(trials):
        a = 1 + int(random() * (n - 1))
        if witness(a, n):
            return False
    return True


def witness(a, n):
    t, u = 0, n - 1
    while u % 2 == 0:
        t += 1
        u //= 2
    x = modular_power(a, u, n)
    for _ in range(t):
        y = x * x % n
        if y == 1 and x != 1 and x != n - 1:
            return True
        x = y
    return x != 1


def modular_power(a, b, n):
    d = 1
    while b > 0:
        if b % 2 == 1:
            d = d * a % n
        a = a * a % n
        b //= 2
    return d
