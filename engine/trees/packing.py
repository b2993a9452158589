"""Store a forest's millions of nodes in little memory."""

from dataclasses import fields
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .checks import CODE_LIMIT
from .impurity import most_likely
from .levelwise import Nodes
from .segments import Numbers, bounds_of, spans, sum_by
from .settings import TreeSettings
from .splits import Splits
from .tree import impurity_decrease, shares_of


class NodeClasses(NamedTuple):
    """What a forest keeps of each node beside its split. Most class counts are 0, and left out."""

    tree: Numbers
    label: Numbers
    cells: Numbers  # (node,): how many classes are present
    cell_label: Numbers
    cell_rows: Numbers


class Packed(NamedTuple):
    """Trees that grew side by side, in the narrowest types that hold it exactly."""

    splits: Splits
    node_classes: NodeClasses
    importances: Floats  # (tree, column)


def narrow(values: Numbers) -> Numbers:
    if values.dtype.kind == "f":
        single = values.astype(np.float32)
        return single if (single == values).all() else values
    return values.astype(np.min_scalar_type(-int(values.max(initial=0)) - 1))


def pack(nodes: Nodes, trees: int, columns: int, settings: TreeSettings) -> Packed:
    splits, counts = nodes.splits, nodes.counts
    decrease = impurity_decrease(splits, splits.size * settings.impurity(counts.T))
    cell = nodes.tree * columns + np.maximum(splits.feature, 0)
    importances = shares_of(sum_by(cell, decrease, trees * columns).reshape(trees, columns))
    node, label = counts.nonzero()
    node_classes = (
        nodes.tree,
        most_likely(counts / splits.size[:, None]),
        np.bincount(node),
        label,
        counts[node, label],
    )
    narrowed = {
        name: values if name in ("threshold", "category_key") else narrow(values)
        for name, values in vars(splits).items()
    }
    return Packed(Splits(**narrowed), NodeClasses(*map(narrow, node_classes)), importances)


def merge(parts: list[Packed]) -> tuple[Splits, NodeClasses, Ints]:
    """Lay the parts end to end, and say where each tree's root is."""
    first_node = bounds_of(np.array([len(part.splits.size) for part in parts]))
    first_tree = bounds_of(np.array([len(part.importances) for part in parts]))
    shifts = {
        "first_child": first_node,
        "category_key": first_node * CODE_LIMIT,
        "tree": first_tree,
    }

    def joined(name: str, pieces: list[Numbers]) -> Numbers:
        if name in shifts:
            pieces = [piece + shift for piece, shift in zip(pieces, shifts[name], strict=False)]
            pieces = pieces if name == "category_key" else [narrow(piece) for piece in pieces]
        return np.concatenate(pieces)

    splits = [joined(f.name, [getattr(p.splits, f.name) for p in parts]) for f in fields(Splits)]
    node_classes = [
        joined(name, [getattr(p.node_classes, name) for p in parts]) for name in NodeClasses._fields
    ]
    return Splits(*splits), NodeClasses(*node_classes), spans(first_node[:-1], np.diff(first_tree))
