def radix_sort(a):
    largest = max(a)
    place = 1
    while place <= largest:
        sort_on_digit(a, place)
        place *= 10


def sort_on_digit(a, place):
    output = [0] * len(a)
    counts = [0] * 10
    for number in a:
        counts[number // place % 10] += 1
    for digit in range(1, 10):
        counts[digit] += counts[digit - 1]
    for number in reversed(a):
        digit = number // place % 10
        counts[digit] -= 1
        output[counts[digit]] = number
    a[:] = output
