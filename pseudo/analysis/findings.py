"""What one round of inference tells the next."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from pseudo.analysis.readings.integers import EarlyIntegers
from pseudo.source import Span


@dataclass
class Findings:
    # The places that make nothing but vectors of reals, though they may start as `zeros`.
    real_sites: frozenset[Hashable] = frozenset()
    # Each `/` that means `div`, and why.
    quotients: dict[Span, str] = field(default_factory=dict)
    integers: EarlyIntegers = field(default_factory=EarlyIntegers)
