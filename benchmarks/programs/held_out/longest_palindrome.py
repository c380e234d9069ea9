def longest_palindrome(text):
    longest = 0
    for i in range(len(text)):
        longest = max(longest, expand(text, i, i), expand(text, i, i + 1))
    return longest


def expand(text, left, right):
    while left >= 0 and right < len(text) and text[left] == text[right]:
        left -= 1
        right += 1
    return right - left - 1
