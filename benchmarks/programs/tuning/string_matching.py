def string_matching(text, pattern):
    m = len(pattern)
    border, k = [0] * m, 0
    for q in range(1, m):
        while k > 0 and pattern[k] != pattern[q]:
            k = border[k - 1]
        if pattern[k] == pattern[q]:
            k += 1
        border[q] = k
    matches = q = 0
    for letter in text:
        while q > 0 and pattern[q] != letter:
            q = border[q - 1]
        if pattern[q] == letter:
            q += 1
        if q == m:
            matches += 1
            q = border[q - 1]
    return matches
