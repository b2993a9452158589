"""The main scene: six views of one model, as its threshold goes from 0 to 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Text, Tip
from boundarylab.figures.palette import BAD, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Panel, Scene, Score, named
from boundarylab.locale import _
from boundarylab.locale.formats import shorten

from . import charts
from .evaluation import Costs, Evaluation
from .maps import flagged_map
from .narration import captions, cut, headline

SMALL: dict[str, Any] = {"span": 3, "tall": 1}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The part of the scene that the costs do not change."""

    result: Evaluation
    panels: list[Panel]
    scores: list[Score]


def outcomes(result: Evaluation, plane: Plane) -> Outcomes:
    panels = named(
        map=flagged_map(result, plane, span=3),
        histograms=charts.histograms(result, span=6, tall=1),
        confusion=_confusion(result),
        roc=charts.roc_chart(result, **SMALL),
        precision=charts.precision_chart(result, **SMALL),
    )
    return Outcomes(result, panels, headline(result))


def sweep(found: Outcomes, costs: Costs) -> Scene:
    result = found.result
    labels = [_("threshold {value}", value=cut(each)) for each in result.thresholds.tolist()]
    return Scene(
        [*found.panels, *named(cost=charts.cost_chart(result, costs, **SMALL))],
        Axis(_("Threshold"), result.thresholds, labels, home=result.half, seconds=8),
        captions(result, costs),
        found.scores,
        story="threshold",
    )


def _confusion(result: Evaluation) -> Chart:
    """As on every page: the true class down the side and the predicted one across, in order."""
    problem, counts = result.problem, result.counts
    tallies = np.column_stack([counts.fn, counts.tp, counts.tn, counts.fp])
    of_class = tallies / np.maximum(np.repeat([counts.tp[0], counts.fp[0]], 2), 1)
    x, y = np.array([0, 1, 0, 1]), np.array([1, 1, 0, 0])
    colors = [BAD, TEAL, TEAL, BAD]
    kinds = [_("FN missed"), _("TP found"), _("TN cleared"), _("FP alarm")]
    tip = Tip(kinds, {_("rows"): tallies}, {_("of their true class"): of_class})
    marks = [
        Boxes(
            x - 0.48,
            y - 0.47,
            x + 0.48,
            y + 0.47,
            color=colors,
            fill=0.06 + 0.3 * of_class,
            tip=tip,
        ),
        Text(
            x,
            y,
            [[f"{each:,}" for each in frame] for frame in tallies.tolist()],
            size=16,
            dy=-7,
            bold=True,
            halo=False,
        ),
        Text(x, y, kinds, dy=8, halo=False),
    ]
    names = [shorten(name, 10) for name in problem.dataset.classes]
    figure = axes.figure(
        axes.named_axis(_("predicted"), names, showline=False, fixedrange=True),
        axes.named_axis(_("true"), names, showline=False, fixedrange=True, range=[1.5, -0.5]),
    )
    title = _("Confusion: {rows}", rows=problem.scored_rows)
    alt = _("The confusion matrix. The sentence under the play bar gives its mistakes.")
    return Chart(title, figure, marks, alt, **SMALL)
