def euler_totient(n):
    return [totient(k) for k in range(1, n + 1)]


def totient(n):
    result = n
    p = 2
    while p * p <= n:
        if n % p == 0:
            result -= result // p
            while n % p == 0:
                n //= p
        p += 1
    if n > 1:
        result -= result // n
    return result
