"""The one source of randomness, shared by agent and environment."""

import math
import random


class Stream:
    """Draws built on the uniforms of `random.Random(seed).random()`."""

    def __init__(self, seed):
        self.uniform = random.Random(seed).random

    def random(self, a, b):
        """A whole number from a to b inclusive, from one uniform."""
        return a + int(self.uniform() * (b - a + 1))

    def sample(self, probabilities):
        """The first index whose running sum exceeds one uniform, or else the last possible index."""
        u, total = self.uniform(), 0.0
        for index, p in enumerate(probabilities):
            total += p
            if total > u:
                return index
        return max(index for index, p in enumerate(probabilities) if p > 0)

    def normal(self, mean, deviation):
        """The Box–Muller transform of two uniforms."""
        u1, u2 = self.uniform(), self.uniform()
        return mean + deviation * math.sqrt(-2 * math.log(1 - u1)) * math.cos(2 * math.pi * u2)
