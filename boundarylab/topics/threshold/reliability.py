"""Calibration: whether rows given a probability of 0.8 turn out positive 80% of the time."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import HOLLOW, SOLID, Line, Mark, Points, Segments
from boundarylab.figures.palette import CIRCLE, MUTED, TEST, TRAINING
from boundarylab.figures.scene import Chart, Key, Scene, Table
from boundarylab.locale.formats import counted, fixed, number, quoted, shorten
from engine.arrays import Bools, Floats, Ints
from engine.decisions import wilson_interval
from engine.metrics import Calibration, calibration

from .model import Model
from .narration import share, too_few


def reliability(model: Model, equal_rows: bool) -> Scene:
    problem, name = model.problem, model.problem.dataset.classes[1]
    groups = calibration(problem.y_scored, model.proba, equal_rows=equal_rows)
    hits = np.rint(groups.observed * groups.rows).astype(np.intp)
    low, high = wilson_interval(hits, groups.rows)
    marks: list[Mark] = [Segments(0, 0, 1, 1, color=MUTED, width=1, dashed=True)]
    legend = [Key(problem.judged_on, TEST, CIRCLE, HOLLOW), Key("perfect", MUTED, dashed=True)]
    reach = max(groups.predicted.max(), high.max())
    if held := model.held_out:
        validated = calibration(held.y, held.proba, equal_rows=equal_rows)
        marks += _joined(validated, TRAINING, SOLID)
        legend.insert(1, Key("cross-validated", TRAINING, CIRCLE))
        reach = max(reach, validated.predicted.max(), validated.observed.max())
    marks.append(Segments(groups.predicted, low, groups.predicted, high, color=TEST, opacity=0.45))
    marks += _joined(groups, TEST, HOLLOW)
    reach = axes.round_up(reach)
    limits = (-0.03 * reach, 1.03 * reach)
    chart = Chart(
        "Promised against observed",
        axes.figure(
            axes.axis("mean probability in the group", limits),
            axes.axis(f"share that is {shorten(name, 20)}", limits),
        ),
        marks,
        "The share of positive rows in each group, against the group's mean probability.",
        legend=legend,
        note="Bars are 95% intervals: a group of few rows says little.",
        span=7,
    )
    agrees = (low <= groups.predicted) & (groups.predicted <= high)
    return Scene([chart, _table(model, groups, hits)], caption=_verdict(model, agrees))


def _joined(groups: Calibration, color: int, hollow: int) -> list[Mark]:
    x, y = groups.predicted, groups.observed
    return [Line(x, y, color=color, width=1.5), Points(x, y, color=color, hollow=hollow, size=9)]


def _table(model: Model, groups: Calibration, hits: Ints) -> Table:
    expected: Floats = groups.predicted * groups.rows
    rows = [
        [number(p, 3), f"{size:,}", fixed(promised, 2), f"{found:,}", share(found / size)]
        for p, size, promised, found in zip(
            groups.predicted, groups.rows, expected, hits, strict=True
        )
    ]
    return Table(
        f"The {model.problem.judged_on} rows, in groups",
        [["mean probability", "rows", "promised", "observed", "share"], *rows],
        note="Promised positives = mean probability × rows.",
        span=5,
    )


def _verdict(model: Model, agrees: Bools) -> str:
    problem = model.problem
    return (
        f"The probabilities promise {number(model.proba.sum(), 3)} "
        f"{quoted(problem.dataset.classes[1])} among the {problem.judged_on} rows, which hold "
        f"{problem.y_scored.sum():,}. In {agrees.sum()} of {counted(len(agrees), 'group')} the "
        f"promise lies inside the 95% interval. {too_few(problem)}"
    ).strip()
