"""Taking validation rows out of the training rows. The test rows stay as they are."""

import re
from dataclasses import replace

import numpy as np

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.figures.plane import Plane
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, quoted
from boundarylab.models.tree import DecisionTree
from engine.arrays import Ints
from engine.prepare import stratified_split
from engine.trees.splits import walk

SAMPLED_ROWS, BYTES_A_VISIT = 100, 80


def with_validation(plane: Plane, percentage: int, typed: str) -> Plane:
    """The typed rows or, with none, a share of each class's training rows."""
    problem = plane.problem
    if typed:
        held = np.intersect1d(_row_numbers(typed, len(problem.dataset.y)), problem.train)
        if_none = _("Those are all test rows. Type other rows, or set the test rows to 0%.")
    else:
        held = problem.train[stratified_split(problem.y_train, percentage / 100, problem.seed)[1]]
        if_none = _("That share of so few rows is no row. Raise it, or type the validation rows.")
    if not len(held):
        raise DataError(if_none)
    if not len(train := np.setdiff1d(problem.train, held)):
        raise DataError(_("That leaves no row to train on. Type fewer validation rows."))
    return replace(plane, problem=replace(problem, train=train, validation=held))


def pruning_size(grown: DecisionTree) -> int:
    """Peak bytes. Pruning lists each node that a row reaches, and with gaps those can be many."""
    held, tree = grown.problem.validation, grown.tree
    sample = held[:: 1 + len(held) // SAMPLED_ROWS]
    batches = walk(tree, grown.problem.dataset.X, sample, np.zeros_like(sample), passing=True)
    visits = sum(len(each.node) for each in batches) * len(held) // len(sample)
    return BYTES_A_VISIT * visits + 4 * sizes.FLOAT * tree.classes * len(held)


def overlap_note(problem: Problem, typed: str) -> str:
    tested = np.intersect1d(_row_numbers(typed, len(problem.dataset.y)), problem.test)
    if not len(tested):
        return ""
    return ngettext(
        "Row {rows} is a test row, so it stays out of the validation rows.",
        "Rows {rows} are test rows, so they stay out of the validation rows.",
        len(tested),
        rows=listed((tested + 1).tolist(), quote=False),
    )


def _row_numbers(typed: str, rows: int) -> Ints:
    """From a text such as "4, 5, 11-13", counted from 0."""
    chosen = np.zeros(rows, bool)
    for run in re.findall(r"[^\s,;.，、]+", re.sub(r"\s*[-–]\s*", "-", " ".join(typed.split()))):
        ends = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", run)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= rows:
            message = _("{text} names no rows. Type row numbers from 1 to {rows}, as in 1, 3, 5-7.")
            raise DataError(message.format(text=quoted(run), rows=f"{rows:,}"))
        chosen[int(ends[1]) - 1 : int(ends[2] or ends[1])] = True
    return np.flatnonzero(chosen)
