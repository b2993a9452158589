"""The nodes that are still to be split, and how rows pass from a node to its children."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Progress
from ..segments import bounds_of, runs_up_to, spans, sum_by
from ..settings import TreeSettings
from ..splitmix import Keys, derive
from ..splits import Splits
from .batch import Batch, rounded_up
from .ranks import RankedTable

MOST_ENTRIES = 2**19  # a larger level is done in parts, as missing values can multiply its rows


class Nodes(NamedTuple):
    """Trees that grew side by side, level by level. Node t is the root of tree t."""

    splits: Splits
    counts: Floats  # (node, class)
    tree: Ints  # the tree that each node belongs to


class Entries(NamedTuple):
    row: Ints
    node: Ints
    weight: Floats

    def take(self, which: Ints) -> "Entries":
        return Entries(self.row.take(which), self.node.take(which), self.weight.take(which))


class MissingRows(NamedTuple):
    """Rows without the value asked for. Child i gets `share[i]` of `length[i]` from `start[i]`."""

    entries: Entries
    start: Ints
    length: Ints
    share: Floats

    def added_to(self, known: Entries, children: Ints) -> Entries:
        length = self.length.take(children)
        row, _, weight = self.entries.take(spans(self.start.take(children), length))
        weight = rounded_up(weight * self.share.take(children).repeat(length))
        return Entries(
            np.concatenate([known.row, row]),
            np.concatenate([known.node, children.repeat(length)]),
            np.concatenate([known.weight, weight]),
        )


class Siblings(NamedTuple):
    """The roots, or the children of one batch, with the splits found for them so far."""

    depth: int
    counts: Floats  # (class, node)
    tree: Ints
    found: list[tuple[Ints, Splits]]


class Frontier:
    """Iterating gives batches of nodes that may split. Answer each with `divide`."""

    def __init__(
        self,
        table: RankedTable,
        weights: Floats,
        keys: Keys,
        settings: TreeSettings,
        progress: Progress | None,
    ) -> None:
        self.table, self.settings, self.progress = table, settings, progress
        self.made: list[Siblings] = []
        self.waiting: list[Iterator[tuple[Siblings, Ints, Batch]]] = []
        self.work_left = 0.0
        tree, row = weights.nonzero()
        entries = Entries(row, tree, rounded_up(weights[tree, row]))
        self.is_whole = bool((entries.weight == entries.weight.round()).all())
        roots = Siblings(0, self._class_counts(entries, len(keys)), np.arange(len(keys)), [])
        self._add(roots, keys, entries, None)

    def __iter__(self) -> Iterator[Batch]:
        """The leftmost batch first, which keeps the nodes of every depth in order."""
        work = self.work_left
        while self.waiting:
            if (item := next(self.waiting[-1], None)) is None:
                self.waiting.pop()
                continue
            self.siblings, self.current, batch = item
            if self.progress:
                self.progress(min(max(1 - self.work_left / work, 0.0), 1.0))
                self.work_left -= _work(batch.size)
            yield batch
        if self.progress:
            self.progress(1.0)

    def divide(self, batch: Batch, splits: Splits) -> None:
        """Make the children of the batch's nodes, and hand the rows down to them."""
        self.siblings.found.append((self.current, splits))
        nodes = np.arange(len(batch.size))
        if not len(parent := nodes.repeat(splits.branches)):
            return
        entries = Entries(batch.row, batch.spread(nodes), batch.weight)
        values = self.table.values.take(
            batch.spread(splits.feature * len(self.table.y)) + batch.row
        )
        if not splits.branches.all():
            moving = batch.spread(splits.branches > 0).nonzero()[0]
            entries, values = entries.take(moving), values.take(moving)
        child = splits.first_child.take(entries.node) + splits.branch_taken(entries.node, values)
        known, missing = entries._replace(node=child), None
        if self.table.has_gaps and (is_missing := np.isnan(values)).any():
            known, absent = known.take((~is_missing).nonzero()[0]), is_missing.nonzero()[0]
            counts, missing = self._share_out(known, entries.take(absent), parent, batch.size)
        else:
            counts = self._class_counts(known, len(parent))

        keys = batch.key.take(parent)
        if self.settings.features:
            keys = derive(keys, np.arange(len(parent)) - splits.first_child.take(parent))
        tree = self.siblings.tree.take(self.current.take(parent))
        self._add(Siblings(self.siblings.depth + 1, counts, tree, []), keys, known, missing)

    def nodes(self) -> Nodes:
        made = sorted(self.made, key=lambda siblings: siblings.depth)
        counts = np.concatenate([siblings.counts for siblings in made], axis=1)
        first = bounds_of(np.array([len(siblings.tree) for siblings in made]))
        found = [
            (start + nodes, splits)
            for start, siblings in zip(first, made, strict=False)
            for nodes, splits in siblings.found
        ]
        splits = Splits.unsplit(counts.sum(axis=0)).updated(found)
        splits = replace(splits, first_child=splits.first_child + first[1])  # after the roots
        return Nodes(splits, counts.T, np.concatenate([siblings.tree for siblings in made]))

    def _class_counts(self, entries: Entries, nodes: int) -> Floats:
        cell = self.table.y.take(entries.row) * np.intp(nodes) + entries.node
        return sum_by(cell, entries.weight, self.table.classes * nodes).reshape(-1, nodes)

    def _share_out(
        self, known: Entries, missing: Entries, parent: Ints, parent_size: Floats
    ) -> tuple[Floats, MissingRows]:
        """A row without the value goes down every branch, in proportion to the known rows."""
        self.is_whole = False
        counts = self._class_counts(known, len(parent))
        size = counts.sum(axis=0)
        share = size / sum_by(parent, size).take(parent)
        counts += share * self._class_counts(missing, len(parent_size)).take(parent, axis=1)
        # The same share again, as a finished tree works it out, so that both agree to the last bit.
        share = counts.sum(axis=0) / parent_size.take(parent)
        length = np.bincount(missing.node, minlength=len(parent_size))
        return counts, MissingRows(missing, bounds_of(length)[parent], length[parent], share)

    def _add(
        self, siblings: Siblings, keys: Keys, known: Entries, missing: MissingRows | None
    ) -> None:
        self.made.append(siblings)
        is_leaf = np.zeros(len(keys), bool)
        for holds in self.settings.stops(siblings.counts, siblings.depth).values():
            is_leaf |= holds
        if len(nodes := (~is_leaf).nonzero()[0]):
            size = siblings.counts.sum(axis=0)
            if self.progress:
                self.work_left += _work(size.take(nodes))
            lengths = np.bincount(known.node, minlength=len(keys))
            lengths += missing.length if missing else 0

            def batch_of(some: Ints) -> tuple[Siblings, Ints, Batch]:
                entries = missing.added_to(known, some) if missing else known
                number = np.full(len(keys), len(some), np.min_scalar_type(len(some)))
                number[some] = np.arange(len(some))  # the rows of other nodes sort to the end
                order = number.take(entries.node).argsort(kind="stable")[: lengths[some].sum()]
                row, weight = entries.row.take(order), entries.weight.take(order)
                return (
                    siblings,
                    some,
                    Batch(
                        self.table,
                        row,
                        weight,
                        lengths[some],
                        size[some],
                        keys[some],
                        self.is_whole,
                    ),
                )

            self.waiting.append(
                batch_of(nodes[run]) for run in runs_up_to(lengths[nodes], MOST_ENTRIES)
            )


def _work(size: Floats) -> float:
    """A node of n rows takes about n·log n to finish."""
    return float((size * np.log2(size)).sum())
