"""The nodes that are still to be split, and how rows pass from a node to its children."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Progress
from ..segments import Numbers, bounds_of, runs_up_to, spans, sum_by
from ..settings import TreeSettings
from ..splitmix import Keys, derive
from ..splits import Splits
from .batch import Batch, rounded_up
from .questions import Questions
from .ranks import MISSING, RankedTable

MOST_ENTRIES = 2**19  # a larger level is done in parts, as missing values can multiply its rows


class Nodes(NamedTuple):
    """Trees that grew side by side, level by level. Node t is the root of tree t."""

    splits: Splits
    counts: Floats  # (node, class)
    tree: Ints  # the tree that each node belongs to


class Generation(NamedTuple):
    """The roots, or the children of one batch, with the questions found for them so far."""

    depth: int
    counts: Floats  # (class, node)
    tree: Ints
    key: Keys  # where each node's random draws come from
    found: list[tuple[Ints, Questions]]


class Entries(NamedTuple):
    """Rows in nodes, in any order. Those in the node after the last are in none."""

    row: Ints
    node: Ints
    weight: Numbers


class MissingRows(NamedTuple):
    """Rows without the value asked for. Child i gets `share[i]` of `length[i]` from `start[i]`."""

    row: Ints
    weight: Numbers
    start: Ints
    length: Ints
    share: Floats

    def added_to(self, known: Entries, children: Ints) -> Entries:
        length = self.length.take(children)
        entry = spans(self.start.take(children), length)
        weight = rounded_up(self.weight.take(entry) * self.share.take(children).repeat(length))
        return Entries(
            np.concatenate([known.row, self.row.take(entry)]),
            np.concatenate([known.node, children.repeat(length)]),
            np.concatenate([known.weight, weight]),
        )


class Task(NamedTuple):
    """Some nodes of a generation, with their rows."""

    generation: Generation
    nodes: Ints
    batch: Batch

    @property
    def keys(self) -> Keys:
        return self.generation.key.take(self.nodes)


class Frontier:
    """Iterating gives the nodes that may split, a batch at a time. Answer each with `divide`."""

    def __init__(
        self,
        table: RankedTable,
        weights: Numbers,
        keys: Keys,
        settings: TreeSettings,
        progress: Progress | None,
    ) -> None:
        self.table, self.settings = table, settings
        self.generations: list[Generation] = []
        self.waiting: list[Iterator[Task]] = []
        self.progress, self.work_left = progress, 0.0
        tree, row = weights.nonzero()
        weight = weights[tree, row]
        is_whole = weight.dtype.kind != "f"
        weight = weight.astype(np.min_scalar_type(weight.max())) if is_whole else rounded_up(weight)
        counts = self._class_counts(table.y.take(row), tree, weight, len(keys))
        roots = Generation(0, counts, np.arange(len(keys)), keys, [])
        self._add(roots, Entries(row, tree, weight), None)

    def __iter__(self) -> Iterator[Task]:
        """The leftmost batch first, which keeps the nodes of every depth in order."""
        work = self.work_left
        while self.waiting:
            if (task := next(self.waiting[-1], None)) is None:
                self.waiting.pop()
                continue
            if self.progress:
                self.progress(min(max(1 - self.work_left / work, 0.0), 1.0))
                self.work_left -= _work(task.batch.size)
            yield task
        if self.progress:
            self.progress(1.0)

    def divide(self, task: Task, questions: Questions) -> None:
        """Make the children of the task's nodes, and hand the rows down to them."""
        parents, nodes, batch = task
        parents.found.append((nodes, questions))
        branches = questions.branches()
        first_child, parent = bounds_of(branches), np.arange(len(nodes)).repeat(branches)
        if not (children := len(parent)):
            return
        rank = batch.ranks_in(questions.feature[None])[0]
        child = batch.spread(np.where(branches, first_child[:-1], children))
        child += questions.branch_taken(batch, rank)
        absent = (rank == MISSING).nonzero()[0] if self.table.has_gaps else parent[:0]
        child[absent] = children
        counts, missing = self._class_counts(batch.label, child, batch.weight, children), None
        if len(absent):
            counts, missing = self._share_out(batch, absent, counts, parent)

        source = nodes.take(parent)
        keys = parents.key.take(source)
        if self.settings.features:
            keys = derive(keys, np.arange(children) - first_child.take(parent))
        generation = Generation(parents.depth + 1, counts, parents.tree.take(source), keys, [])
        self._add(generation, Entries(batch.row, child, batch.weight), missing)

    def nodes(self) -> Nodes:
        made = sorted(self.generations, key=lambda generation: generation.depth)
        counts = np.concatenate([generation.counts for generation in made], axis=1)
        first = bounds_of(np.array([len(generation.tree) for generation in made]))
        found = [
            (start + nodes, questions)
            for start, generation in zip(first, made, strict=False)
            for nodes, questions in generation.found
        ]
        questions = Questions.none(first[-1]).updated(found)
        splits = questions.in_values(self.table, counts.sum(axis=0), roots=first[1])
        return Nodes(splits, counts.T, np.concatenate([generation.tree for generation in made]))

    def _class_counts(self, label: Numbers, node: Ints, weight: Numbers, nodes: int) -> Floats:
        cell, classes = label * np.intp(nodes + 1), self.table.classes
        cell += node
        return sum_by(cell, weight, classes * (nodes + 1)).reshape(classes, -1)[:, :nodes]

    def _share_out(
        self, batch: Batch, absent: Ints, known: Floats, parent: Ints
    ) -> tuple[Floats, MissingRows]:
        """A row without the value goes down every branch, in proportion to the known rows."""
        bounds, weight = absent.searchsorted(batch.bounds), batch.weight.take(absent)
        length = bounds[1:] - bounds[:-1]
        node = np.arange(len(length)).repeat(length)
        missing = self._class_counts(batch.label.take(absent), node, weight, len(length))
        size = known.sum(axis=0)
        counts = known + size / sum_by(parent, size).take(parent) * missing.take(parent, axis=1)
        # The same share again, as a finished tree works it out, so that both agree to the last bit.
        share = counts.sum(axis=0) / batch.size.take(parent)
        rows = batch.row.take(absent)
        return counts, MissingRows(rows, weight, bounds.take(parent), length.take(parent), share)

    def _add(self, generation: Generation, known: Entries, missing: MissingRows | None) -> None:
        self.generations.append(generation)
        stops = self.settings.stops(generation.counts, generation.depth)
        if len(nodes := np.logical_not(reduce(or_, stops.values())).nonzero()[0]):
            self.waiting.append(self._tasks(generation, nodes, known, missing))
            if self.progress:
                self.work_left += _work(generation.counts.sum(axis=0).take(nodes))

    def _tasks(
        self, generation: Generation, nodes: Ints, known: Entries, missing: MissingRows | None
    ) -> Iterator[Task]:
        """Gather the rows of these nodes, but for no more nodes at once than fit in memory."""
        size, count = generation.counts.sum(axis=0), len(generation.tree)
        lengths = np.bincount(known.node, minlength=count)[:count]
        if missing:
            lengths += missing.length
        for run in runs_up_to(lengths.take(nodes), MOST_ENTRIES):
            some = nodes[run]
            entries = missing.added_to(known, some) if missing else known
            number = np.full(count + 1, len(some), np.min_scalar_type(len(some)))
            number[some] = np.arange(len(some))  # the rows of other nodes sort to the end
            own = lengths.take(some)
            order = number.take(entries.node).argsort(kind="stable")[: own.sum()]
            row, weight = entries.row.take(order), entries.weight.take(order)
            yield Task(generation, some, Batch.of(self.table, row, weight, own, size.take(some)))


def _work(size: Floats) -> float:
    """A node of n rows takes about n·log n to finish."""
    return float((size * np.log2(size)).sum())
