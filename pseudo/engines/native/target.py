"""Describes the machine that code is made for."""

from typing import NamedTuple


class Target(NamedTuple):
    triple: str
    processor: str
    features: str

    @property
    def lanes(self) -> int:
        """Says how many reals the processor works on at once."""
        features = self.features.split(",")
        return 8 if "+avx512f" in features else 4 if "+avx" in features else 2

    @property
    def attributes(self) -> str:
        """LLVM would otherwise keep to half of the widest registers on some processors."""
        return f'"min-legal-vector-width"="{64 * self.lanes}" "prefer-vector-width"="{64 * self.lanes}"'
