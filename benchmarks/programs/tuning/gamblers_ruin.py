from random import random


def gamblers_ruin(n):
    wins = 0
    for _ in range(n):
        purse = 10
        while 0 < purse < 20:
            if random() < 0.49:
                purse += 1
            else:
                purse -= 1
        if purse == 20:
            wins += 1
    return wins / n
