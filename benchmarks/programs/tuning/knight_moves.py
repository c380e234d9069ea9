from collections import deque


def knight_moves(n):
    jumps = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
    seen = [[False] * n for _ in range(n)]
    seen[0][0] = True
    queue = deque([(0, 0, 0)])
    while queue:
        row, column, moves = queue.popleft()
        for down, across in jumps:
            r, c = row + down, column + across
            if 0 <= r < n and 0 <= c < n and not seen[r][c]:
                seen[r][c] = True
                queue.append((r, c, moves + 1))
    return moves
