def knapsack(weights, values, capacity):
    best = [[0] * (capacity + 1) for _ in range(len(weights) + 1)]
    for i, (weight, value) in enumerate(zip(weights, values, strict=True)):
        for c in range(capacity + 1):
            if weight > c:
                best[i + 1][c] = best[i][c]
            else:
                best[i + 1][c] = max(best[i][c], best[i][c - weight] + value)
    return best[-1][capacity]
