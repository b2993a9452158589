"""Find every column's best split for a batch of nodes, and choose among them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from .categories import branch_each, branch_terms, cross_tabulate, two_subsets
from .chance import Keys, shuffled_columns
from .checks import CODE_LIMIT
from .impurity import x_log_x
from .lineup import BLOCK, Batch, Ranked, Sorter
from .rules import Rules, Scores, judge
from .splits import Splits
from .thresholds import allowed_cuts, best_cuts, midway


class Routing(NamedTuple):
    """The branch that each candidate gives each category."""

    slot: Ints
    node: Ints
    code: Ints
    branch: Ints


def score_columns(
    data: Ranked, batch: Batch, columns: Ints, rules: Rules, tick: Callable[[], None] = lambda: None
) -> tuple[Scores, list[Routing]]:
    """Score `columns`, shaped (slot, node), or (slot, 1) if all nodes look at the same ones."""
    nodes, sorter = len(batch.size), Sorter(data, batch)
    shape = (len(columns), nodes)
    decrease, threshold = np.full(shape, -np.inf), np.full(shape, np.nan)
    terms, cut_count = np.zeros(shape), np.zeros(shape)
    routings = []
    for slots in _blocks(data, columns, len(batch.row)):
        line = sorter.line_up(columns[slots])
        # Each segment's place in the results, and its column.
        cell = (slots[:, None] * nodes + np.arange(nodes)).ravel()
        column = columns[slots].ravel().repeat(nodes // columns.shape[1])
        is_category = data.is_category.take(column)
        categories = np.count_nonzero(is_category)

        if categories < len(column):
            least = rules.least_side(line.known, data.classes)
            allowed = allowed_cuts(line, least)
            if categories:
                allowed[:-1] &= (~is_category).repeat(line.lengths)
            cuts = best_cuts(line, allowed, rules.measure)
            found, cut_column = cell.take(cuts.segment), column.take(cuts.segment)
            decrease.put(found, cuts.decrease)
            low, high = (data.value(cut_column, line.rank.take(cuts.place - i)) for i in (1, 0))
            threshold.put(found, midway(low, high))
            if rules.uses_ratio:
                right = line.known.take(cuts.segment) - cuts.left
                terms.put(found, x_log_x(cuts.left) + x_log_x(right))
                cut_count.put(cell, np.add.reduceat(allowed, line.bounds[:-1], dtype=np.intp))
        if categories:
            table = cross_tabulate(line, is_category)
            parts = (two_subsets if rules.algorithm == "cart" else branch_each)(table, rules)
            decrease.put(cell[is_category], parts.decrease[is_category])
            if rules.uses_ratio:
                terms.put(cell[is_category], branch_terms(table)[is_category])
            code = data.value(column.take(table.group_segment), table.group_rank).astype(np.intp)
            slot, node = np.divmod(cell.take(table.group_segment), nodes)
            routings.append(Routing(slot, node, code, parts.branch))
        if rules.uses_ratio:  # rows with a missing value count as one more branch
            terms[slots] += x_log_x(np.maximum(batch.size - line.known.reshape(-1, nodes), 0))
        tick()
    information = (x_log_x(batch.size) - terms) / batch.size if rules.uses_ratio else terms
    return Scores(decrease / batch.size, threshold, information, cut_count), routings


def _blocks(data: Ranked, columns: Ints, rows: int) -> Iterator[Ints]:
    """A few slots at a time, with numbers and categories apart where the nodes agree on them."""
    step = max(1, BLOCK // rows)
    is_category = data.is_category.take(columns).all(axis=1)
    for slots in (np.flatnonzero(~is_category), np.flatnonzero(is_category)):
        for start in range(0, len(slots), step):
            yield slots[start : start + step]


def column_draws(keys: Keys, columns: int, rules: Rules) -> list[Ints]:
    """The columns that nodes look at first, then those for nodes that found no split, and so on."""
    if rules.features is None:
        return [np.arange(columns)[:, None]]
    order = shuffled_columns(keys, columns)
    return [order[start : start + rules.features] for start in range(0, columns, rules.features)]


def choose_splits(
    data: Ranked,
    batch: Batch,
    keys: Keys,
    in_mean: Bools | None,
    rules: Rules,
    tick: Callable[[], None],
) -> Splits:
    """Each node's winning question. Children are numbered from 0."""
    count = len(batch.size)
    feature, threshold = np.full(count, -1), np.full(count, np.nan)
    category_keys, category_branches = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    waiting, unsplit = np.arange(count), batch
    draws = column_draws(keys, len(data.is_category), rules)
    for draw in draws:
        columns = draw if len(waiting) == count else draw[:, waiting]
        scores, routings = score_columns(data, unsplit, columns, rules, tick)
        slot = judge(scores, unsplit.size, in_mean, rules).winner()
        won = (slot >= 0).nonzero()[0]
        feature[waiting[won]] = columns[slot[won], won if columns.shape[1] > 1 else 0]
        threshold[waiting[won]] = scores.threshold[slot[won], won]
        for routing in routings:
            chosen = routing.slot == slot.take(routing.node)
            category_keys.append(waiting[routing.node[chosen]] * CODE_LIMIT + routing.code[chosen])
            category_branches.append(routing.branch[chosen])
        if len(won) == len(waiting) or draw is draws[-1]:
            break
        waiting, unsplit = waiting[slot < 0], unsplit.only(slot < 0)

    branches = 2 * (feature >= 0)
    key, branch = np.concatenate(category_keys), np.concatenate(category_branches)
    if len(key):
        order = key.argsort(kind="stable")
        key, branch = key[order], branch[order]
        np.maximum.at(branches, key // CODE_LIMIT, branch + 1)
    first_child = branches.cumsum() - branches
    return Splits(feature, threshold, first_child, branches, batch.size, key, branch)
