"""The main scene: six views of one model, as its threshold goes from 0 to 1."""

from dataclasses import replace

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Text, Tip
from boundarylab.figures.palette import BAD, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Scene, named
from boundarylab.locale import _
from boundarylab.locale.formats import shorten

from . import charts
from .evaluation import Costs, Evaluation
from .maps import flagged_map
from .narration import captions, decimal, headline


def outcomes(result: Evaluation, plane: Plane) -> Scene:
    """The part of the scene that the costs do not change."""
    panels = named(
        map=flagged_map(result, plane, span=3),
        histograms=charts.histograms(result, span=6, tall=1),
        confusion=_confusion(result),
        roc=charts.roc_chart(result, span=2.2, tall=1),
        precision=charts.precision_chart(result, span=2.6, tall=1),
    )
    labels = [_("threshold {value}", value=decimal(each)) for each in result.thresholds.tolist()]
    axis = Axis(_("Threshold"), result.thresholds, labels, home=result.half, seconds=8)
    return Scene(panels, axis, scores=headline(result), story="threshold")


def with_costs(scene: Scene, result: Evaluation, costs: Costs) -> Scene:
    panels = [*scene.panels, *named(cost=charts.cost_chart(result, costs, span=4.2, tall=1))]
    return replace(scene, panels=panels, caption=captions(result, costs))


def _confusion(result: Evaluation) -> Chart:
    """As on every page: the true class down the side and the predicted one across, in order."""
    problem, counts = result.problem, result.counts
    tallies = np.column_stack([counts.fn, counts.tp, counts.tn, counts.fp])
    of_class = tallies / np.maximum(np.repeat([counts.tp[0], counts.fp[0]], 2), 1)
    x, y = np.array([0, 1, 0, 1]), np.array([1, 1, 0, 0])
    colors, fill = [BAD, TEAL, TEAL, BAD], 0.06 + 0.3 * of_class
    kinds = [_("FN missed"), _("TP found"), _("TN cleared"), _("FP alarm")]
    tip = Tip(kinds, {_("rows"): tallies}, {_("of their true class"): of_class})
    texts = [[f"{each:,}" for each in frame] for frame in tallies.tolist()]
    marks = [
        Boxes(x - 0.48, y - 0.47, x + 0.48, y + 0.47, color=colors, fill=fill, tip=tip),
        Text(x, y, texts, size=16, dy=-7, bold=True, halo=False),
        Text(x, y, kinds, dy=8, halo=False),
    ]
    names = [shorten(name, 10) for name in problem.dataset.classes]
    figure = axes.figure(
        axes.named_axis(_("predicted"), names, showline=False, fixedrange=True),
        axes.named_axis(_("true"), names, showline=False, fixedrange=True, range=[1.5, -0.5]),
    )
    title = _("Confusion: {rows}", rows=problem.scored_rows)
    alt = _("The confusion matrix. The sentence under the play bar gives its mistakes.")
    return Chart(title, figure, marks, alt, span=3, tall=1)
