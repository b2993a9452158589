"""Find every column's best split for a batch of nodes, and choose among them."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .categories import branch_each, branch_terms, cross_tabulate, two_subsets
from .chance import Keys, shuffled_columns
from .checks import CODE_LIMIT
from .impurity import TIE, x_log_x
from .lineup import MOST_ENTRIES, Batch, Lineup
from .ranks import FEW_VALUES, Ranked
from .rules import Rules, Scores, judge
from .sorting import arranger
from .splits import Splits
from .thresholds import allowed_cuts, best_cuts


class Routing(NamedTuple):
    """The branch that each candidate gives each category."""

    slot: Ints
    node: Ints
    rank: Ints
    branch: Ints


class Choice(NamedTuple):
    """The winning questions, with ranks for values: a threshold is the rank below the cut."""

    splits: Splits
    rank_above: Floats


def score_columns(
    data: Ranked, batch: Batch, columns: Ints, rules: Rules, tick: Callable[[], None] = lambda: None
) -> tuple[Scores, list[Routing]]:
    """Score `columns`, shaped (slot, node), or (slot, 1) if all nodes look at the same ones."""
    nodes = len(batch.size)
    # Until the end, gain holds rows × gain, and split information Σ rows·log rows of the branches.
    sums = np.empty((len(Scores._fields), len(columns), nodes))
    sums[:] = np.array([-np.inf, np.nan, np.nan, 0, 0])[:, None, None]
    scores, routings = Scores(*sums), []
    columns, cells, groups = _alike_together(data, columns, nodes)
    for slots, has_numbers, has_categories in groups:
        values = int(data.distinct_counts.take(columns[slots]).max())
        rows = arranger(data, batch, values, by_class=has_categories)
        step = max(1, MOST_ENTRIES // rows.entries)
        for start in range(0, len(slots), step):
            block = slots[start : start + step]
            line, cell = rows.line_up(columns[block]), cells[block].ravel()
            is_category = None
            if has_categories:
                is_category = data.is_category.take(columns[block]).repeat(
                    nodes // columns.shape[1]
                )
                routings.append(_score_categories(line, is_category, cell, rules, scores))
            if has_numbers:
                _score_numbers(line, is_category, cell, rules, scores)
            if rules.uses_ratio:  # rows with a missing value count as one more branch
                missing = np.maximum(batch.size - line.known.reshape(-1, nodes), 0)
                scores.split_information.ravel()[cell] += x_log_x(missing).ravel()
            tick()
    scores.gain[:] /= batch.size
    if rules.uses_ratio:
        scores.split_information[:] = (x_log_x(batch.size) - scores.split_information) / batch.size
    return scores, routings


def _alike_together(
    data: Ranked, columns: Ints, nodes: int
) -> tuple[Ints, Ints, list[tuple[Ints, bool, bool]]]:
    """Keep columns of one kind together, as each kind has its own quickest way.

    Returns each node's columns reordered, their cells in the results, and groups of slots with
    whether they hold numbers and whether they hold categories.
    """
    cells = np.arange(len(columns) * nodes).reshape(-1, nodes)
    if data.kinds is None:
        categories = bool(data.is_category[0])
        return columns, cells, [(np.arange(len(columns)), not categories, categories)]
    order = data.kinds.take(columns).argsort(axis=0, kind="stable")
    columns, cells = np.take_along_axis(columns, order, 0), np.take_along_axis(cells, order, 0)
    is_category = data.is_category.take(columns)
    few_values = data.distinct_counts.take(columns).max(axis=1) <= FEW_VALUES
    categorical = is_category.sum(axis=1)
    traits = zip(categorical < columns.shape[1], categorical > 0, few_values, strict=True)
    groups = defaultdict(list)
    for slot, trait in enumerate(traits):
        groups[trait].append(slot)
    return columns, cells, [(np.array(slots), t[0], t[1]) for t, slots in groups.items()]


def _score_numbers(
    line: Lineup, skipped: Bools | None, cell: Ints, rules: Rules, scores: Scores
) -> None:
    """Fill in `scores` at each segment's `cell`."""
    allowed = allowed_cuts(line, rules.least_side(line.known, line.classes))
    if skipped is not None:
        allowed[:-1] &= (~skipped).repeat(line.lengths)
    segment, place, gain = best_cuts(line, allowed, rules.measure)
    found, known = cell.take(segment), line.known.take(segment)
    scores.gain.ravel()[found] = gain * known
    scores.low.ravel()[found] = line.rank.take(place - 1)
    scores.high.ravel()[found] = line.rank.take(place)
    if rules.uses_ratio:
        left = (line.weight_before(place) - line.edges.take(segment)) * line.unit
        scores.split_information.ravel()[found] = x_log_x(left) + x_log_x(known - left)
        scores.cuts.ravel()[cell] = np.add.reduceat(allowed, line.bounds[:-1], dtype=np.intp)


def _score_categories(
    line: Lineup, wanted: Bools, cell: Ints, rules: Rules, scores: Scores
) -> Routing:
    table = cross_tabulate(line, wanted)
    parts = (two_subsets if rules.algorithm == "cart" else branch_each)(table, rules)
    scores.gain.ravel()[cell] = parts.decrease
    if rules.uses_ratio:
        scores.split_information.ravel()[cell] = branch_terms(table)
    slot, node = np.divmod(cell, scores.gain.shape[1])
    segment = table.group_segment
    return Routing(slot.take(segment), node.take(segment), table.group_rank, parts.branch)


def column_draws(keys: Keys, columns: int, rules: Rules) -> list[Ints]:
    """The columns that nodes choose from, then ever larger lots for nodes that found no split."""
    if rules.features is None:
        return [np.arange(columns)[:, None]]
    order = shuffled_columns(keys, columns)
    ends = [0, rules.features]
    while ends[-1] < columns:
        ends.append(8 * ends[-1])
    return [order[start:stop] for start, stop in pairwise(ends)]


def contenders(merit: Floats, redrawn: bool) -> Bools:
    """Each node's candidates of top merit, of which the first wins. Any will do in a redraw."""
    return merit > -np.inf if redrawn else merit >= merit.max(axis=0, initial=-1.0) - TIE


def choose_splits(
    data: Ranked,
    batch: Batch,
    keys: Keys,
    in_mean: Bools | None,
    rules: Rules,
    tick: Callable[[], None],
) -> Choice:
    """Each node's first best candidate. Children are numbered from 0."""
    count = len(batch.size)
    feature, low, high = np.empty(count, np.intp), np.empty(count), np.empty(count)
    category_keys, category_branches = [], []
    waiting, unsplit = np.arange(count), batch
    draws = column_draws(keys, len(data.is_category), rules)
    for draw in draws:
        columns = draw if len(waiting) == count else draw[:, waiting]
        scores, routings = score_columns(data, unsplit, columns, rules, tick)
        tied = contenders(judge(scores, unsplit.size, in_mean, rules).merit, draw is not draws[0])
        slot = tied.argmax(axis=0)
        best = slot * len(waiting) + np.arange(len(waiting))
        lost = (~tied.take(best)).nonzero()[0]
        feature[waiting] = columns.take(best if columns.shape[1] > 1 else slot)
        low[waiting], high[waiting] = scores.low.take(best), scores.high.take(best)
        if len(lost):
            slot[lost], feature[waiting[lost]], low[waiting[lost]] = -1, -1, np.nan
        for routing in routings:
            chosen = (routing.slot == slot.take(routing.node)).nonzero()[0]
            category_keys.append(waiting[routing.node[chosen]] * CODE_LIMIT + routing.rank[chosen])
            category_branches.append(routing.branch[chosen])
        if not len(lost) or draw is draws[-1]:
            break
        waiting, unsplit = waiting[lost], unsplit.only(lost)

    branches, key, branch = 2 * (feature >= 0), waiting[:0], waiting[:0]
    if category_keys:
        key = np.concatenate(category_keys)
        order = key.argsort(kind="stable")
        key, branch = key[order], np.concatenate(category_branches)[order]
        np.maximum.at(branches, key // CODE_LIMIT, branch + 1)
    first_child = branches.cumsum() - branches
    return Choice(Splits(feature, low, first_child, branches, batch.size, key, branch), high)
