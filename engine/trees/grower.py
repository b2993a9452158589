"""The one grower: any number of trees at once, a whole level at a time."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Progress
from .chance import Keys, derive
from .checks import CODE_LIMIT
from .groups import Numbers, spans, sum_by
from .impurity import x_log_x
from .lineup import MOST_ENTRIES, Batch, fraction_of
from .ranks import Ranked
from .rules import Rules, columns_in_mean
from .search import Choice, choose_splits
from .splits import Splits


class Grove(NamedTuple):
    """Trees that grew together, level by level. Node t is the root of tree t."""

    splits: Splits
    counts: Floats
    tree: Ints  # the tree that each node belongs to


@dataclass(eq=False)
class Brood:
    """The roots, or the children of one batch, with the splits found for them so far."""

    depth: int
    counts: Floats
    size: Floats
    tree: Ints
    key: Keys
    found: list[tuple[Ints, Choice]] = field(default_factory=list)


class Rows(NamedTuple):
    """The rows of a brood's nodes, in any order."""

    row: Ints
    node: Ints
    weight: Numbers


class Strays(NamedTuple):
    """Rows that lacked the value asked for. A child takes `share` of `length` rows from `start`."""

    row: Ints
    weight: Numbers
    start: Ints
    length: Ints
    share: Floats


class Job(NamedTuple):
    """Some nodes of a brood, still to be searched, and the rows of the whole brood."""

    brood: Brood
    nodes: Ints
    rows: Rows
    strays: Strays | None


def grow_grove(
    data: Ranked, weights: Ints, keys: Keys, rules: Rules, progress: Progress | None
) -> Grove:
    """Grow tree t on `weights[t, i]` copies of each row i."""
    tree, row = weights.nonzero()
    weight = weights[tree, row].astype(np.min_scalar_type(weights.max()))
    counts = _class_counts(data, row, tree, weight, len(weights))
    roots = Brood(0, counts, counts.sum(axis=1), np.arange(len(weights)), keys)
    in_mean = None
    if rules.algorithm == "c45":
        in_mean = np.array(
            [columns_in_mean(data.X[used > 0], data.is_category) for used in weights]
        )

    broods = defaultdict(list, {0: [roots]})
    jobs = _jobs(roots, Rows(row, tree, weight), None, rules)
    work, done = _work_left(jobs), 0.0

    def tick() -> None:
        if progress:
            progress(done)

    # Taking the leftmost job first keeps the broods of every depth in order.
    while jobs:
        job = jobs.pop()
        brood, batch = job.brood, _batch_of(job)
        counted = None if in_mean is None else in_mean[brood.tree[job.nodes]].T
        choice = choose_splits(data, batch, brood.key[job.nodes], counted, rules, tick)
        brood.found.append((job.nodes, choice))
        if np.count_nonzero(choice.splits.branches):
            children, rows, strays = _divide(data, job, batch, choice.splits, rules)
            broods[children.depth].append(children)
            jobs += _jobs(children, rows, strays, rules)
        if progress:
            done = max(done, 1 - _work_left(jobs) / work)
    return _assemble(data, [brood for depth in sorted(broods) for brood in broods[depth]])


def _class_counts(data: Ranked, row: Ints, node: Ints, weight: Numbers, nodes: int) -> Floats:
    cell = data.y.take(row).astype(np.intp)
    cell *= nodes
    cell += node
    return sum_by(cell, weight, nodes * data.classes).reshape(data.classes, nodes).T


def _work_left(jobs: list[Job]) -> float:
    """A node of n rows takes about n·log n to finish."""
    return sum(float(x_log_x(job.brood.size[job.nodes]).sum()) for job in jobs)


def _jobs(brood: Brood, rows: Rows, strays: Strays | None, rules: Rules) -> list[Job]:
    """The brood's nodes that may split, in batches of bounded size, the leftmost last."""
    stopped = reduce(or_, rules.stops(brood.counts, brood.size, brood.depth).values())
    nodes = np.logical_not(stopped).nonzero()[0]
    if not len(nodes):
        return []
    if strays is None and len(rows.row) <= MOST_ENTRIES:
        return [Job(brood, nodes, rows, strays)]
    load = np.bincount(rows.node, minlength=len(brood.size)) + (strays.length if strays else 0)
    lot = load[nodes].cumsum() // MOST_ENTRIES
    lots = np.split(nodes, (lot[1:] != lot[:-1]).nonzero()[0] + 1)
    return [Job(brood, some, rows, strays) for some in reversed(lots)]


def _batch_of(job: Job) -> Batch:
    """Gather the rows of the job's nodes, with their shares of the strays."""
    (row, node, weight), nodes, size = job.rows, job.nodes, job.brood.size
    if job.strays is not None:
        count = job.strays.length[nodes]
        stray = spans(job.strays.start[nodes], count)
        part = fraction_of(job.strays.weight.take(stray), job.strays.share[nodes].repeat(count))
        row = np.concatenate([row, job.strays.row.take(stray)])
        node, weight = np.concatenate([node, nodes.repeat(count)]), np.concatenate([weight, part])
    number = np.empty(len(size), np.min_scalar_type(len(nodes)))
    number.fill(len(nodes))  # the rows of other nodes sort to the end
    number[nodes] = np.arange(len(nodes))
    lengths = np.bincount(node, minlength=len(size)).take(nodes)
    order = number.take(node).argsort(kind="stable")[: lengths.sum()]
    return Batch(row.take(order), weight.take(order), lengths, size.take(nodes))


def _divide(
    data: Ranked, job: Job, batch: Batch, splits: Splits, rules: Rules
) -> tuple[Brood, Rows, Strays | None]:
    """Make the children of a batch's nodes, and hand the rows down to them."""
    nodes = len(batch.size)
    row, node, weight = batch.row, batch.spread(np.arange(nodes)), batch.weight
    if np.count_nonzero(splits.branches) < nodes:
        moving = splits.branches.take(node).nonzero()[0]
        row, node, weight = row.take(moving), node.take(moving), weight.take(moving)
    ranks = data.ranks.take((splits.feature * len(data.y)).take(node) + row)
    child = splits.first_child.take(node) + splits.branch_taken(node, ranks)
    parent = np.arange(nodes).repeat(splits.branches)

    strays = None
    if data.has_gaps and (missing := data.is_missing(ranks)).any():
        lost, known = missing.nonzero()[0], (~missing).nonzero()[0]
        lost_row, lost_node, lost_weight = row.take(lost), node.take(lost), weight.take(lost)
        row, child, weight = row.take(known), child.take(known), weight.take(known)
        counts = _class_counts(data, row, child, weight, len(parent))
        size = counts.sum(axis=1)
        share = size / sum_by(parent, size).take(parent)
        lost_counts = _class_counts(data, lost_row, lost_node, lost_weight, nodes)
        counts += share[:, None] * lost_counts[parent]
        size = counts.sum(axis=1)
        count = np.bincount(lost_node, minlength=nodes)
        start = count.cumsum() - count
        # The share is worked out as a finished tree would, so that both agree to the last bit.
        strays = Strays(
            lost_row, lost_weight, start[parent], count[parent], size / batch.size[parent]
        )
    else:
        counts = _class_counts(data, row, child, weight, len(parent))
        size = counts.sum(axis=1)

    source = job.nodes.take(parent)
    key = job.brood.key.take(source)
    if rules.features is not None:
        key = derive(key, np.arange(len(parent)) - splits.first_child.take(parent))
    children = Brood(job.brood.depth + 1, counts, size, job.brood.tree.take(source), key)
    return children, Rows(row, child, weight), strays


def _assemble(data: Ranked, broods: list[Brood]) -> Grove:
    """Number the nodes, and turn ranks back into values."""
    size = np.concatenate([brood.size for brood in broods])
    feature, branches = np.full(len(size), -1), np.zeros(len(size), np.intp)
    low, high = np.full((2, len(size)), np.nan)
    keys, category_branches = [branches[:0]], [branches[:0]]
    offset = 0
    for brood in broods:
        for local, (splits, rank_above) in brood.found:
            nodes = offset + local
            feature[nodes], branches[nodes] = splits.feature, splits.branches
            low[nodes], high[nodes] = splits.threshold, rank_above
            if len(splits.category_key):
                owner, rank = np.divmod(splits.category_key, CODE_LIMIT)
                code = data.value(splits.feature[owner], rank).astype(np.intp)
                keys.append(nodes[owner] * CODE_LIMIT + code)
                category_branches.append(splits.category_branch)
        offset += len(brood.size)
    threshold, cut = np.full(len(size), np.nan), (low >= 0).nonzero()[0]
    threshold[cut] = data.midway(feature[cut], low[cut], high[cut])
    first_child = len(broods[0].size) + branches.cumsum() - branches
    key, branch = np.concatenate(keys), np.concatenate(category_branches)
    return Grove(
        Splits(feature, threshold, first_child, branches, size, key, branch),
        np.concatenate([brood.counts for brood in broods]),
        np.concatenate([brood.tree for brood in broods]),
    )
