import math


def rod_cutting(prices):
    revenue = [0]
    for j in range(len(prices)):
        best = -math.inf
        for i in range(j + 1):
            if best < prices[i] + revenue[j - i]:
                best = prices[i] + revenue[j - i]
        revenue.append(best)
    return revenue[-1]
