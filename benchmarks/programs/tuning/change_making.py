from math import inf


def change_making(coins, n):
    needed = [0] * (n + 1)
    for i in range(1, n + 1):
        fewest = inf
        for coin in coins:
            if coin > i:
                break
            fewest = min(needed[i - coin], fewest)
        needed[i] = fewest + 1
    return needed[n]
