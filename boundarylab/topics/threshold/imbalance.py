"""The remedies side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Channel, Text
from boundarylab.figures.palette import ACCENT, BAD, GOLD
from boundarylab.figures.scene import Chart, Scene, Table
from boundarylab.locale.formats import UNDEFINED, counted, fixed, quoted

from .narration import cut, share, too_few
from .remedies import Remedies, Remedy


def side_by_side(remedies: Remedies) -> Scene:
    each, problem = remedies.each, remedies.model.problem
    names = [remedy.name for remedy in each]
    negatives, positives = np.bincount(problem.y_scored, minlength=2).tolist()
    accuracy = [float(remedy.counts.accuracy.value) for remedy in each]
    missed = [int(remedy.counts.fn) for remedy in each]
    alarms = [int(remedy.counts.fp) for remedy in each]
    panels = [
        bars(
            f"Accuracy on {counted(len(problem.scored), f'{problem.judged_on} row')}",
            names,
            accuracy,
            [share(a) for a in accuracy],
            ACCENT,
        ),
        bars(f"Missed cases, of {positives:,}", names, missed, [f"{n:,}" for n in missed], BAD),
        bars(f"False alarms, of {negatives:,}", names, alarms, [f"{n:,}" for n in alarms], GOLD),
        _table(remedies),
    ]
    return Scene(panels, caption=_verdict(remedies))


def bars(
    title: str, names: Sequence[str], values: Sequence[float], texts: Sequence[str], color: Channel
) -> Chart:
    """Named bars from zero, the longest filling the panel."""
    lengths, y = np.array(values) / (max(values) or 1), np.arange(len(names))
    flipped: dict[str, Any] = {"range": [len(names) - 0.5, -0.5], "fixedrange": True}
    figure = axes.figure(
        axes.hidden_axis((0, 1.5), fixedrange=True),
        axes.named_axis("", names, longest=22, **flipped),
    )
    marks = [
        Boxes(0, y - 0.33, lengths, y + 0.33, color=color, fill=0.8, radius=2),
        Text(lengths, y, texts, align="left", dx=5, bold=True),
    ]
    alt = f"{title}. " + "; ".join(f"{n}: {text}" for n, text in zip(names, texts, strict=True))
    return Chart(title, figure, marks, alt, span=4, tall=1)


def _table(remedies: Remedies) -> Table:
    problem = remedies.model.problem
    y = problem.y_train
    rows = [["", "learns from", "threshold", "recall", "precision", "ROC area", "mean probability"]]
    for remedy in remedies.each:
        negatives, positives = np.bincount(y, weights=remedy.uses)
        learnt = " + ".join(f"{n:,.1f}".removesuffix(".0") for n in (positives, negatives))
        rows.append(
            [
                remedy.name,
                UNDEFINED if remedy is remedies.guess else learnt,
                UNDEFINED if remedy is remedies.guess else cut(remedy.threshold),
                share(float(remedy.counts.recall.value)),
                share(float(remedy.counts.precision.value)),
                fixed(remedy.auc),
                share(float(remedy.proba.mean())),
            ]
        )
    moved = (
        f"The {remedies.moved.name.lower()} has the best cross-validated balanced accuracy."
        if remedies.moved
        else "The training rows are too few to choose a threshold."
    )
    return Table(
        f"{share(float(problem.y_scored.mean()))} of the {problem.judged_on} rows are "
        f"{quoted(problem.dataset.classes[1])}",
        rows,
        note=f"Learns from positive + negative rows. Only training rows are resampled. {moved}",
        span=12,
        tall=1,
    )


def _verdict(remedies: Remedies) -> str:
    def mistakes(group: Sequence[Remedy]) -> str:
        missed = _span([int(remedy.counts.fn) for remedy in group])
        alarms = _span([int(remedy.counts.fp) for remedy in group])
        return f"{missed} missed and {alarms} false alarm{'' if alarms == '1' else 's'}"

    guess, problem = remedies.guess, remedies.model.problem
    return (
        f"Always guessing {quoted(problem.dataset.classes[problem.majority])} is "
        f"{share(float(guess.counts.accuracy.value))} accurate, with {mistakes([guess])}. "
        f"The plain model has {mistakes([remedies.plain])}; the remedies have "
        f"{mistakes(remedies.each[2:])}. {too_few(problem)}"
    ).strip()


def _span(values: Sequence[int]) -> str:
    return " to ".join(f"{end:,}" for end in sorted({min(values), max(values)}))
