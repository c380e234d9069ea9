from collections import deque
from random import random


def single_server_queue(ticks):
    queue = deque()
    busy = served = waited = 0
    for t in range(ticks):
        if random() < 0.3:
            queue.append(t)
        if busy == 0 and queue:
            waited += t - queue.popleft()
            served += 1
            busy = 1 + int(random() * 5)
        if busy > 0:
            busy -= 1
    return waited / max(served, 1)
