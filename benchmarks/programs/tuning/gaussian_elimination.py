def gaussian_elimination(a, b):
    n = len(a)
    m = [[*a[i], b[i]] for i in range(n)]
    for i in range(n - 1):
        pivot = i
        for j in range(i + 1, n):
            if abs(m[j][i]) > abs(m[pivot][i]):
                pivot = j
        m[i], m[pivot] = m[pivot], m[i]
        for j in range(i + 1, n):
            factor = m[j][i] / m[i][i]
            for k in range(i, n + 1):
                m[j][k] -= factor * m[i][k]
    x = [0.0] * n
    for i in range(n - 1, -1, -1):
        s = m[i][n]
        for j in range(i + 1, n):
            s -= m[i][j] * x[j]
        x[i] = s / m[i][i]
    return x
