# `all` with a generator would be slower.
# ruff: noqa: SIM110


def queens(n):
    return place([0] * n, 0, n)


def place(column, row, n):
    if row == n:
        return 1
    count = 0
    for c in range(n):
        if is_safe(column, row, c):
            column[row] = c
            count += place(column, row + 1, n)
    return count


def is_safe(column, row, c):
    for r in range(row):
        if column[r] == c or abs(column[r] - c) == row - r:
            return False
    return True
