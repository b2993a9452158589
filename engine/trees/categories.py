"""Score splits on categories: a branch each for ID3 and C4.5, two subsets for CART."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .groups import Numbers, running_total, sum_by
from .impurity import SLACK, TIE, x_log_x
from .lineup import GRID, Lineup, in_grid_steps
from .ranks import BLOCK
from .rules import Rules
from .thresholds import allowed_cuts, best_cuts

# Every subset of up to 10 categories can be tried. Smaller tables go in lots of their own.
SUBSET_WIDTHS = (4, 7, 10)
LEADING_CLASSES = 3  # beyond that, categories are ordered by the share of each of these


class Crosstab(NamedTuple):
    """The non-zero cells of each segment's table of category against class.

    Only those are kept, so an ID column costs no more than its rows. A group is one category in
    one segment.
    """

    cell_segment: Ints
    cell_group: Ints
    cell_label: Ints
    cell_rows: Floats
    group_segment: Ints
    group_place: Ints  # 0 for a segment's first category, 1 for its second, ...
    group_rank: Numbers
    group_rows: Floats
    counts: Floats  # (segment, class)
    groups: Ints  # (segment,)


class Partitions(NamedTuple):
    decrease: Floats  # (segment,): the fall in rows × impurity; −inf if no split is allowed
    branch: Ints  # (group,)


def cross_tabulate(line: Lineup, segments: Bools) -> Crosstab:
    new_group = line.changes(line.rank, at_bounds=True)
    edge = (new_group | line.changes(line.label, at_bounds=True))[:-1]
    edge &= segments.repeat(line.lengths)
    edge[line.bounds[:-1]] = True  # any other segment is one cell, so that cells follow each other
    start = edge.nonzero()[0]
    first = start.searchsorted(line.bounds)
    segment = np.arange(len(segments)).repeat(first[1:] - first[:-1])
    before = line.weight_before(np.append(start, len(edge)))
    rows = (before[1:] - before[:-1]) * line.unit
    kept = ((rows > 0) & segments.take(segment)).nonzero()[0]
    start, segment, rows = start.take(kept), segment.take(kept), rows.take(kept)

    label, leads = line.label.take(start).astype(np.intp), new_group.take(start)
    group, leader = leads.cumsum() - 1, leads.nonzero()[0]
    group_segment = segment.take(leader)
    groups = np.bincount(group_segment, minlength=len(segments))
    counts = sum_by(segment * line.classes + label, rows, len(segments) * line.classes)
    return Crosstab(
        cell_segment=segment,
        cell_group=group,
        cell_label=label,
        cell_rows=rows,
        group_segment=group_segment,
        group_place=np.arange(len(leader)) - (groups.cumsum() - groups).take(group_segment),
        group_rank=line.rank.take(start.take(leader)),
        group_rows=sum_by(group, rows),
        counts=counts.reshape(-1, line.classes),
        groups=groups,
    )


def branch_each(table: Crosstab, rules: Rules) -> Partitions:
    measure, segments = rules.measure, len(table.groups)
    terms = sum_by(table.cell_group, measure.term(table.cell_rows))
    after = sum_by(table.group_segment, measure.cost(table.group_rows, terms), segments)
    allowed = enough_rows(table.group_segment, table.group_rows, segments, rules)
    decrease = np.where(allowed, measure.total(table.counts) - after, -np.inf)
    return Partitions(decrease, table.group_place)


def enough_rows(segment: Ints, rows: Floats, segments: int, rules: Rules) -> Bools:
    """Whether each segment's branches, which hold `rows`, are large enough."""
    enough = sum_by(segment, rows >= rules.least_branch - SLACK, segments) >= 2
    if rules.min_leaf > 1:
        enough &= sum_by(segment, rows < rules.min_leaf - SLACK, segments) == 0
    return enough


def branch_terms(table: Crosstab) -> Floats:
    """Σ rows·log₂ rows over each segment's categories, for the split information."""
    return sum_by(table.group_segment, x_log_x(table.group_rows), len(table.groups))


def two_subsets(table: Crosstab, rules: Rules) -> Partitions:
    """The best two subsets of each segment's categories; branch 0 holds the lowest code."""
    best = Partitions(np.full(len(table.groups), -np.inf), np.zeros_like(table.group_segment))
    classes = table.counts.shape[1]
    done = 1
    if classes > 2 or rules.min_leaf > 1:
        for width in SUBSET_WIDTHS:
            segments = ((table.groups > done) & (table.groups <= width)).nonzero()[0]
            step = max(1, BLOCK // max(2 ** (width - 1), classes))
            for start in range(0, len(segments), step):
                _try_every_subset(table, segments[start : start + step], rules, best)
            done = width
    if (ordered := table.groups > done).any():
        leading = np.zeros((1, len(ordered)), np.intp)
        if classes > 2:
            leading = np.argsort(-table.counts, axis=1, kind="stable").T[:LEADING_CLASSES]
        for label in leading:
            _try_in_order(table, ordered, label, rules, best)
    lowest = np.arange(len(best.branch)) - table.group_place
    return Partitions(best.decrease, best.branch ^ best.branch.take(lowest))


@cache
def _subsets(width: int) -> Floats:
    """(subset, category): 1 where the category is in. The first category never is."""
    return ((np.arange(2, 2**width, 2)[:, None] >> np.arange(width)) & 1).astype(float)


def _try_every_subset(table: Crosstab, segments: Ints, rules: Rules, best: Partitions) -> None:
    subsets = _subsets(int(table.groups.take(segments).max()))
    slot = np.full(len(table.groups), -1)
    slot[segments] = np.arange(len(segments))
    cell_slot = slot.take(table.cell_segment)
    cells = (cell_slot >= 0).nonzero()[0]
    slot, group = cell_slot.take(cells), table.cell_group.take(cells)
    place = table.group_place.take(group)
    dense = np.zeros((table.counts.shape[1], subsets.shape[1], len(segments)))
    dense[table.cell_label.take(cells), place, slot] = table.cell_rows.take(cells)

    sizes = dense.sum(axis=0)
    inside, rows = subsets @ sizes, sizes.sum(axis=0)  # (subset, segment) and (segment,)
    least = rules.min_leaf - SLACK
    allowed = (inside >= least) & (inside <= rows - least)
    classes = ((subsets @ counts, counts.sum(axis=0)) for counts in dense[1:])
    with np.errstate(divide="ignore", invalid="ignore"):  # an empty side, which is not allowed
        gain = np.where(allowed, rules.measure.gain(inside, rows, classes, lambda x: x), -np.inf)
    top = gain.max(axis=0)
    chosen = (gain >= top - TIE).argmax(axis=0)
    best.decrease[segments] = top * rows
    best.branch[group] = subsets.take(chosen.take(slot) * subsets.shape[1] + place)


def _try_in_order(
    table: Crosstab, segments: Bools, label: Ints, rules: Rules, best: Partitions
) -> None:
    """Order the categories by their share of one class, and cut that order like a number.

    With two classes the best subset is among these cuts (Breiman).
    """
    cell_segment = table.cell_segment
    of_class = table.cell_rows * (table.cell_label == label.take(cell_segment))
    share = sum_by(table.cell_group, of_class) / table.group_rows
    order = ((table.group_segment << 41) + (share * 2**40).astype(np.intp)).argsort(kind="stable")
    position = np.empty_like(order)
    position[order] = np.arange(len(order))
    rank = position.take(table.cell_group)
    cells = rank.argsort(kind="stable")
    bounds = running_total(np.bincount(cell_segment, minlength=len(segments)))
    classes = table.counts.shape[1]
    weight = in_grid_steps(table.cell_rows[cells])
    line = Lineup(bounds, rank[cells], table.cell_label[cells], classes, weight, GRID, whole=False)

    allowed = allowed_cuts(line, rules.min_leaf)
    allowed[:-1] &= segments.repeat(line.lengths)
    cuts = best_cuts(line, allowed, rules.measure)
    known = line.known[cuts.segment]
    better = cuts.gain > best.decrease[cuts.segment] / known + TIE
    best.decrease[cuts.segment[better]] = (cuts.gain * known)[better]
    first_right = np.full(len(segments), -1)
    first_right[cuts.segment[better]] = line.rank[cuts.place[better]]
    first_right = first_right.take(table.group_segment)
    np.copyto(best.branch, position >= first_right, where=first_right >= 0)
