"""The main scene: five descents, step by step."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.charts import Series, curves
from boundarylab.figures.scene import Axis, Chart, Scene, TablePanel, Words, named
from boundarylab.figures.scores import accuracy_score, baseline_score
from boundarylab.locale import _
from boundarylab.locale.formats import percent
from engine.linear.ravine import Ravine

from .gallery import gallery
from .narration import captions, compact, steps_needed
from .training import COLORS, NAMES, NONE, STANDARD, Descents

GAPS = (1e-10, 100.0)  # the range of the loss chart


def timeline(descents: Descents, shapes: list[Ravine], projected: bool) -> Scene:
    problem, runs, steps = descents.scaled.problem, descents.runs, descents.runs.steps
    labels = [_("step {step} of {last}", step=step, last=steps[-1]) for step in steps]
    accuracy = problem.accuracy_label
    headlines = {STANDARD: _("{accuracy}, standardised"), NONE: _("{accuracy}, unscaled")}
    scores = [
        accuracy_score(label.format(accuracy=accuracy), descents.errors[:, k], len(problem.scored))
        for k, label in headlines.items()
    ]
    rows: list[list[Words]] = [["", _("rate"), _("steps"), _("accuracy")]]
    for k, name in enumerate(NAMES):
        needed = [steps_needed(runs, k, frame) for frame in range(len(steps))]
        shares = [percent(share) for share in descents.accuracy[:, k].tolist()]
        rows.append([_(name), compact(runs.rates[k]), needed, shares])
    title = _("Steps to converge, and {accuracy}", accuracy=accuracy)
    panels = named(gallery=gallery(descents, shapes, projected), loss=_losses(descents))
    panels += named(steps=TablePanel(title, rows, span=4, tall=1))
    axis = Axis(_("Training step"), steps.astype(float), labels, seconds=8)
    return Scene(panels, axis, captions(descents), [*scores, baseline_score(problem)])


def _losses(descents: Descents) -> Chart:
    runs = descents.runs
    gaps = runs.losses - descents.scaled.loss.lowest
    note = _("Losses beyond the chart are drawn at its top.") if gaps.max() > GAPS[1] else ""
    gaps[runs.steps[:, None] > runs.finished] = np.nan  # a curve ends where its run converged
    return curves(
        _("Training loss above its minimum"),
        axes.axis(_("steps"), (1, axes.round_up(1.1 * max(runs.steps[-1], 9))), log=True),
        axes.axis(
            _("excess"), GAPS, log=True, tickvals=[1, 1e-4, 1e-8], ticktext=["1", "10⁻⁴", "10⁻⁸"]
        ),
        np.where(runs.steps > 0, runs.steps, np.nan),
        list(map(Series, map(_, NAMES), gaps.T, COLORS)),
        within=(1.5 * GAPS[0], GAPS[1] / 1.5),
        alt=_("For each scaling, how far the training loss is above its minimum, by step."),
        legend=(),  # the gallery's headings have the same colours
        note=note,
        span=4,
        tall=1,
    )
