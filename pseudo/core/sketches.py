"""The kind of a value from outside, in a form that can key a cache of compiled programs."""

from typing import NamedTuple

from pseudo.core.kinds import NEVER, Container, HostKind, Kind, Shape, Simple, Store, TextKind, Trait
from pseudo.core.lattice import Lattice


class Holder(NamedTuple):
    """A container, or a tuple if it has no shape."""

    shape: Shape | None
    items: tuple["Sketch", ...]  # A tuple's, in order; otherwise each distinct sort of entry.
    keys: tuple["Sketch", ...] = ()
    traits: Trait = Trait.NONE
    first: int = 1  # An array's first index.


Sketch = Simple | TextKind | HostKind | Holder


def kind_of(sketch: Sketch, lattice: Lattice) -> Kind:
    if not isinstance(sketch, Holder):
        return sketch
    if Trait.ESCAPED in sketch.traits:
        escaped = kind_of(sketch._replace(traits=sketch.traits & ~Trait.ESCAPED), lattice)
        lattice.escape(escaped)
        return escaped
    items = [kind_of(item, lattice) for item in sketch.items]
    if sketch.shape is None:
        return lattice.tuple_of(items)
    kind = Container(Store(sketch.shape, sketch.traits), sketch.first)
    lattice.put(kind, lattice.join_all(items) if items else NEVER)
    lattice.put_key(kind, lattice.join_all(kind_of(key, lattice) for key in sketch.keys))
    return kind
