"""The decisions of pruning against validation rows, in sentences and in tables."""

import numpy as np
import pandas as pd

from boundarylab.figures.scene import TablePanel, Words
from boundarylab.locale import N_, _, quantities
from boundarylab.locale.formats import UNDEFINED, percent, quoted, sentences, shorten
from boundarylab.tables import write_csv
from boundarylab.views.blocks import TextTable
from engine.arrays import Bools
from engine.trees import Decision

from .stages import PrePruning, ValidatedPruning
from .worksheet_tables import listing

FEW_ROWS = 10  # to validate on, so that each can be named
HEADINGS = (
    N_("step"),
    N_("node"),
    N_("question"),
    N_("a leaf\nanswers"),
    N_("validation rows\nat the node"),
    N_("right\nas a leaf"),
    N_("right\nif split"),
    N_("whole tree,\nwith a leaf"),
    N_("whole tree,\nwith the split"),
    N_("verdict"),
)


def rule(stages: ValidatedPruning) -> str:
    if isinstance(stages, PrePruning):
        return _("Pre-pruning makes a split only if that gets more validation rows right.")
    return _(
        "Post-pruning goes from the bottom up, and makes a node a leaf only if that gets more "
        "validation rows right."
    )


def captions(stages: ValidatedPruning) -> list[str]:
    """One a frame."""
    problem, right = stages.problem, stages.review.right
    rows = quantities.validation_rows(len(problem.validation))
    start = _("The full tree gets {right} of {rows} right.", right=right[0], rows=rows)
    if isinstance(stages, PrePruning):
        start = _(
            "One leaf answers {name}, and gets {right} of {rows} right.",
            name=quoted(stages.words.prediction(0)),
            right=right[0],
            rows=rows,
        )
        start = sentences(start, _tie(stages, 0))
    return [sentences(rule(stages), start), *(_caption(stages, each) for each in stages.shown)]


def _caption(stages: ValidatedPruning, decision: Decision) -> str:
    split, verdict = stages.words.split(decision.node), _verdict(stages, decision)
    if not len(decision.rows):
        return sentences(_("No validation row reaches {split}.", split=split), verdict)
    said = _(
        "With {split}, the tree gets {kept} of {rows} right ({share}). With a leaf there it gets "
        "{leaf}.",
        split=split,
        kept=decision.right_as_split,
        share=percent(decision.right_as_split / len(stages.problem.validation)),
        rows=quantities.validation_rows(len(stages.problem.validation)),
        leaf=_right(stages, decision.right_as_leaf),
    )
    return sentences(said, verdict)


def _right(stages: ValidatedPruning, count: int) -> str:
    return f"{count:,} ({percent(count / len(stages.problem.validation))})"


def _verdict(stages: ValidatedPruning, decision: Decision) -> str:
    if isinstance(stages, PrePruning):
        return _("The split is made.") if decision.splits else _("It stays a leaf.")
    return _("It is kept.") if decision.splits else _("It is cut.")


def _tie(stages: ValidatedPruning, node: int) -> str:
    if not stages.is_tied[node]:
        return ""
    name = quoted(stages.words.prediction(node))
    return _("Its training rows tie, and the tie goes to {name}.", name=name)


def _rows_right(stages: ValidatedPruning, decision: Decision, is_right: Bools) -> str:
    """By their numbers where there are few, to check by hand."""
    if len(stages.problem.validation) > FEW_ROWS:
        return f"{is_right.sum():,}"
    numbers = stages.problem.validation[decision.rows[is_right]] + 1
    return " ".join(f"#{number}" for number in numbers.tolist()) or _("none")


def decision_panel(stages: ValidatedPruning) -> TablePanel:
    """The counts that settle each frame's decision."""
    words, shown, rows = stages.words, stages.shown, len(stages.problem.validation)

    def line(name: str, is_right: list[Bools]) -> list[Words]:
        here = [int(each.sum()) for each in is_right]
        total = [(count + each.elsewhere) / rows for count, each in zip(here, shown, strict=True)]
        counts = [_("{right} of {rows}", right=each.sum(), rows=len(each)) for each in is_right]
        return [name, [UNDEFINED, *counts], [UNDEFINED, *map(percent, total)]]

    table: list[list[Words]] = [
        ["", _("at the node"), _("whole tree")],
        line(_("leaf"), [each.as_leaf for each in shown]),
        line(_("split"), [each.as_split for each in shown]),
    ]
    titles = [_("Node {node}: validation accuracy", node=each.node + 1) for each in shown]
    notes = [_("No decision has been made yet.")]
    for each in shown:
        answer = _("As a leaf it answers {name}.", name=quoted(words.prediction(each.node)))
        notes.append(sentences(answer, _tie(stages, each.node)))
    return TablePanel([_("Validation accuracy"), *titles], table, note=notes, name="decision")


def decision_table(stages: ValidatedPruning, frame: int) -> TextTable:
    """The decisions that the picture plays, with that of the frame on show standing out."""
    rows = [_row(stages, step) for step in stages.steps[1:].tolist()]
    header, total = list(map(_, HEADINGS)), len(stages.review.decisions)
    caption, strong = _("The counts that decide."), [frame - 1] * (frame > 0)
    return listing(header, rows, total, caption, text_columns=(2, 3, 9), strong=strong)


def every_decision(stages: ValidatedPruning) -> bytes:
    rows = [_row(stages, step + 1) for step in range(len(stages.review.decisions))]
    return write_csv(pd.DataFrame(rows, columns=[" ".join(_(name).split()) for name in HEADINGS]))


def _row(stages: ValidatedPruning, step: int) -> list[str]:
    each = stages.review.decisions[step - 1]
    return [
        f"{step:,}",
        f"{each.node + 1:,}",
        shorten(stages.words.question(each.node), 40).replace(" ", "\xa0"),
        shorten(stages.words.prediction(each.node), 24),
        _rows_right(stages, each, np.ones_like(each.as_leaf)),
        _rows_right(stages, each, each.as_leaf),
        _rows_right(stages, each, each.as_split),
        _right(stages, each.right_as_leaf),
        _right(stages, each.right_as_split),
        _verdict(stages, each),
    ]
