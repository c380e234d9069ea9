"""Procedures that take about a microsecond, so that the cost of calling them shows."""

from typing import Any

TEXT = """\
function Euclid(a, b)
    while b ≠ 0
        a, b ← b, a mod b
    return a

function Euclid-By-Recursion(a, b)
    if b = 0 then return a
    return Euclid-By-Recursion(b, a mod b)

function Sum-Of-Squares(A)
    total ← 0
    for i ← 1 to length(A)
        total ← total + A[i] * A[i]
    return total

function Insertion-Sort(A)
    for j ← 2 to length(A)
        key ← A[j]
        i ← j − 1
        while i > 0 and A[i] > key
            A[i + 1] ← A[i]
            i ← i − 1
        A[i + 1] ← key
    return length(A)

function Binary-Search(A, x)
    low ← 1
    high ← length(A)
    while low ≤ high
        mid ← ⌊(low + high) / 2⌋
        if A[mid] = x then return mid
        if A[mid] < x then low ← mid + 1 else high ← mid − 1
    return 0
"""


def euclid(a: int, b: int) -> int:
    while b != 0:
        a, b = b, a % b
    return a


def euclid_by_recursion(a: int, b: int) -> int:
    return a if b == 0 else euclid_by_recursion(b, a % b)


def sum_of_squares(entries: list[int]) -> int:
    total = 0
    for i in range(len(entries)):
        total += entries[i] * entries[i]
    return total


def insertion_sort(entries: Any) -> int:
    for j in range(1, len(entries)):
        key, i = entries[j], j - 1
        while i >= 0 and entries[i] > key:
            entries[i + 1] = entries[i]
            i -= 1
        entries[i + 1] = key
    return len(entries)


def binary_search(entries: Any, x: int) -> int:
    low, high = 0, len(entries) - 1
    while low <= high:
        mid = (low + high) // 2
        if entries[mid] == x:
            return mid + 1
        if entries[mid] < x:
            low = mid + 1
        else:
            high = mid - 1
    return 0
