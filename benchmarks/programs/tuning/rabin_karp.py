def rabin_karp(text, pattern):
    n, m = len(text), len(pattern)
    if m > n:
        return 0
    d, q = 256, 1000003
    h = 1
    for _ in range(m - 1):
        h = h * d % q
    wanted = window = 0
    for i in range(m):
        wanted = (d * wanted + ord(pattern[i])) % q
        window = (d * window + ord(text[i])) % q
    count = 0
    for s in range(n - m + 1):
        if wanted == window and matches(text, pattern, s):
            count += 1
        if s < n - m:
            window = (d * (window - ord(text[s]) * h) + ord(text[s + m])) % q
    return count


def matches(text, pattern, s):
    for j in range(len(pattern)):  # noqa: SIM110 (all() would slow the baseline)
        if pattern[j] != text[s + j]:
            return False
    return True
