"""Calibration: whether rows given a probability of 0.8 turn out positive 80% of the time."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import HOLLOW, SOLID, Line, Mark, Points, Segments
from boundarylab.figures.palette import CIRCLE, MUTED, TEST, TRAINING
from boundarylab.figures.scene import Chart, Key, Scene, Table
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, number, quoted, sentences, shorten
from engine.arrays import Bools, Floats, Ints
from engine.decisions import wilson_interval
from engine.metrics import Calibration, calibration

from .evaluation import Evaluation
from .narration import share, too_few


def reliability(result: Evaluation, equal_rows: bool) -> Scene:
    problem, name = result.problem, result.problem.dataset.classes[1]
    groups = calibration(problem.y_scored, result.proba, equal_rows=equal_rows)
    hits = np.rint(groups.observed * groups.rows).astype(np.intp)
    low, high = wilson_interval(hits, groups.rows)
    marks: list[Mark] = [Segments(0, 0, 1, 1, color=MUTED, width=1, dashed=True)]
    legend = [Key(problem.scored_rows, TEST, CIRCLE, HOLLOW), Key(_("perfect"), MUTED, dashed=True)]
    reach = max(groups.predicted.max(), high.max())
    if held := result.held_out:
        validated = calibration(held.y, held.proba, equal_rows=equal_rows)
        marks += _joined(validated, TRAINING, SOLID)
        legend.insert(1, Key(_("cross-validated"), TRAINING, CIRCLE))
        reach = max(reach, validated.predicted.max(), validated.observed.max())
    marks.append(Segments(groups.predicted, low, groups.predicted, high, color=TEST, opacity=0.45))
    marks += _joined(groups, TEST, HOLLOW)
    reach = axes.round_up(reach)
    limits = (-0.03 * reach, 1.03 * reach)
    chart = Chart(
        _("Expected against observed"),
        axes.figure(
            axes.axis(_("mean probability in the group"), limits),
            axes.axis(_("share that is {name}", name=shorten(name, 20)), limits),
        ),
        marks,
        _("The share of positive rows in each group, against the group's mean probability."),
        legend=legend,
        note=_("Bars are 95% intervals: a group of few rows says little."),
        span=7,
    )
    agrees = (low <= groups.predicted) & (groups.predicted <= high)
    return Scene([chart, _table(result, groups, hits)], caption=_verdict(result, agrees))


def _joined(groups: Calibration, color: int, hollow: int) -> list[Mark]:
    x, y = groups.predicted, groups.observed
    return [Line(x, y, color=color, width=1.5), Points(x, y, color=color, hollow=hollow, size=9)]


def _table(result: Evaluation, groups: Calibration, hits: Ints) -> Table:
    expected: Floats = groups.predicted * groups.rows
    rows = [
        [number(p, 3), f"{size:,}", fixed(positives, 2), f"{found:,}", share(found / size)]
        for p, size, positives, found in zip(
            groups.predicted, groups.rows, expected, hits, strict=True
        )
    ]
    return Table(
        _("{rows}, in groups", rows=result.problem.scored_rows),
        [[_("mean probability"), _("rows"), _("expected"), _("observed"), _("share")], *rows],
        note=_("Expected positives = mean probability × rows."),
        span=5,
    )


def _verdict(result: Evaluation, agrees: Bools) -> str:
    problem = result.problem
    text = _(
        "The model expects {expected} {name} among {rows}, and the true number is {found}. Groups "
        "whose mean probability is inside the 95% interval: {inside} of {groups}.",
        expected=number(result.proba.sum(), 3),
        name=quoted(problem.dataset.classes[1]),
        rows=problem.scored_rows,
        found=problem.y_scored.sum(),
        inside=agrees.sum(),
        groups=len(agrees),
    )
    return sentences(text, too_few(problem))
