"""Store a forest's millions of nodes in little memory: narrow types, and no counts of 0."""

from dataclasses import dataclass, fields

import numpy as np

from ..arrays import Ints
from .checks import CODE_LIMIT
from .grow import Nodes
from .impurity import most_likely
from .segments import Numbers, bounds_of, spans
from .splits import Splits


@dataclass(frozen=True, eq=False)
class PackedNodes(Splits):
    tree: Numbers  # the tree that each node belongs to
    label: Numbers  # its most frequent class
    # Its class counts that are not 0 are the `present` entries of the last two from `first_count`.
    first_count: Numbers
    present: Numbers
    count_label: Numbers
    count_rows: Numbers

    def counts_of(self, nodes: Ints) -> tuple[Ints, Numbers, Numbers]:
        """The class counts of `nodes` that are not 0: place in `nodes`, class and rows."""
        present = self.present.take(nodes)
        entry = spans(self.first_count.take(nodes), present)
        place = np.arange(len(nodes)).repeat(present)
        return place, self.count_label.take(entry), self.count_rows.take(entry)


def pack(nodes: Nodes) -> PackedNodes:
    splits, counts, tree = nodes
    node, label = np.divmod(np.flatnonzero(counts > 0), counts.shape[1])
    present, likeliest = np.bincount(node), most_likely(counts / splits.size[:, None])
    arrays = [getattr(splits, field.name) for field in fields(Splits)]
    arrays += [tree, likeliest, bounds_of(present)[:-1], present, label, counts[node, label]]
    return PackedNodes(*map(_narrow, [field.name for field in fields(PackedNodes)], arrays))


def merge(parts: list[PackedNodes]) -> tuple[PackedNodes, Ints]:
    """Lay the parts end to end, and say where each tree's root is."""
    sizes = np.array([(len(p.size), int(p.tree.max()) + 1, len(p.count_rows)) for p in parts])
    node, tree, count = (sizes.cumsum(axis=0) - sizes).T
    shifts = {"first_child": node, "category_key": node * CODE_LIMIT}
    shifts |= {"tree": tree, "first_count": count}
    arrays = []
    for name in (field.name for field in fields(PackedNodes)):
        pieces = [getattr(part, name) for part in parts]
        if name in shifts:
            pieces = [_narrow(name, a + b) for a, b in zip(pieces, shifts[name], strict=True)]
        arrays.append(np.concatenate(pieces))
    return PackedNodes(*arrays), spans(node, sizes[:, 1])


def _narrow(name: str, values: Numbers) -> Numbers:
    """In the narrowest type that holds them exactly, unless rows are compared with them."""
    if name in ("threshold", "category_key"):
        return values
    if values.dtype.kind == "f":
        single = values.astype(np.float32)
        return single if (single == values).all() else values
    return values.astype(np.min_scalar_type(-int(values.max(initial=0)) - 1))
