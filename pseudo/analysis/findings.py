"""What one round of inference tells the next."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from pseudo.analysis.readings.integers import EarlyIntegers
from pseudo.catalogue import Words
from pseudo.source import Span


@dataclass(eq=False, repr=False)
class Findings:
    """Each round of inference starts afresh, but for these."""

    # The places that make nothing but vectors of reals, though they may start as `zeros`.
    real_sites: frozenset[Hashable] = frozenset()
    # Each `/` that means `div`, and why.
    quotients: dict[Span, Words] = field(default_factory=dict)
    integers: EarlyIntegers = field(default_factory=EarlyIntegers)
