def increasing_subsequence(a):
    longest = 0
    lengths = [1] * len(a)
    for j in range(len(a)):
        for i in range(j):
            if a[i] < a[j] and lengths[i] + 1 > lengths[j]:
                lengths[j] = lengths[i] + 1
        longest = max(longest, lengths[j])
    return longest
