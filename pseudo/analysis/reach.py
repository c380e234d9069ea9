"""Says which sorts of use a value comes to, for many values at once, without walking any way twice."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from pseudo.analysis.uses import Carries, Stage, Use, Uses

# A set of uses, with one bit for each. The union of two long sets then costs next to nothing.
UseSet = int


class Reach:
    def __init__(self, uses: Uses, carries: Carries, labels: Callable[[Use], Iterable[Hashable]]) -> None:
        """Only the uses that have `labels` are remembered."""
        self._uses, self._carries, self._labels = uses, carries, labels
        self._found: list[Use] = []
        self._labelled: dict[Hashable, UseSet] = {}
        self._reached: dict[Stage, UseSet] = {}

    def of(self, starts: Iterable[Stage]) -> UseSet:
        """The uses that the value comes to from any of these stages."""
        reached = 0
        for start in starts:
            if start not in self._reached:
                self._explore(start)
            reached |= self._reached[start]
        return reached

    def labelled(self, *labels: Hashable) -> UseSet:
        """The uses found so far that have any of these labels."""
        chosen = 0
        for label in labels:
            chosen |= self._labelled.get(label, 0)
        return chosen

    def each(self, chosen: UseSet) -> Iterator[Use]:
        while chosen:
            lowest = chosen & -chosen
            yield self._found[lowest.bit_length() - 1]
            chosen ^= lowest

    def _explore(self, start: Stage) -> None:
        """Searches depth first. The stages of a cycle all reach the same uses, so they are closed together.

        This is the path-based search for strongly connected components.
        """
        unclosed: dict[Stage, int] = {}  # Each with its place in the order of discovery.
        groups: list[tuple[int, UseSet]] = []  # Where each possible cycle starts, and what it reaches.
        path: list[tuple[int, Iterator[Stage]]] = []

        def enter(stage: Stage) -> None:
            use, onward = self._uses.step(stage, self._carries)
            place = unclosed[stage] = len(unclosed)
            groups.append((place, self._remember(use) if use else 0))
            path.append((place, iter(onward)))

        def add(reached: UseSet) -> None:
            if groups and reached:
                first, known = groups[-1]
                groups[-1] = first, known | reached if known else reached

        enter(start)
        while path:
            place, onward = path[-1]
            if (stage := next(onward, None)) is None:
                path.pop()
                if groups[-1][0] == place:
                    _, reached = groups.pop()
                    while len(unclosed) > place:
                        self._reached[unclosed.popitem()[0]] = reached
                    add(reached)
            elif (known := self._reached.get(stage)) is not None:
                add(known)
            elif (earlier := unclosed.get(stage)) is not None:
                while groups[-1][0] > earlier:
                    add(groups.pop()[1])
            else:
                enter(stage)

    def _remember(self, use: Use) -> UseSet:
        if not (labels := list(self._labels(use))):
            return 0
        bit = 1 << len(self._found)
        self._found.append(use)
        for label in labels:
            self._labelled[label] = self._labelled.get(label, 0) | bit
        return bit
