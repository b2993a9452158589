"""A number's gain at every threshold, and a split of the student's own."""

from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Channel, Segments, Text, Tip
from boundarylab.figures.palette import ACCENT, INK, MUTED
from boundarylab.figures.plane import class_keys
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score, TablePanel
from boundarylab.figures.tree_words import amount
from boundarylab.locale import _
from boundarylab.locale.formats import quoted, sentences
from engine.frames import kept_steps
from engine.trees import Candidate

from .arithmetic import working
from .worksheet import NodeWorksheet, mix, score_text

BINS = 32
MOST_VERTICES = 400
MOST_FRAMES, ROWS_TO_SCORE = 100, 5_000_000  # a sweep scores the node's rows once a frame


def _gain_chart(sheet: NodeWorksheet, feature: int, cut: Channel, **panel: Any) -> Chart:
    """The gain at each threshold, over the classes' histograms, with a line at `cut`."""
    problem, work, curve = sheet.stages.problem, sheet.work, sheet.work.curve(feature)
    values, name = problem.X_train[work.rows, feature], problem.dataset.names[feature]
    by_gini = work.score == "gini_gain"
    score, every = (_("Gini gain"), curve.gini_gain) if by_gini else (_("gain"), curve.gain)
    known = ~np.isnan(values)
    limits, top = axes.padded(values, 0.02), axes.round_up(1.08 * every.max())
    edges = np.linspace(*limits, BINS + 1)
    counts = np.zeros((problem.classes, BINS))
    place = (edges.searchsorted(values[known]) - 1).clip(0, BINS - 1)
    np.add.at(counts, (problem.y_train[work.rows[known]], place), work.weights[known])
    heights = counts * 0.6 * top / counts.sum(axis=0).max()
    peak = int(curve.thresholds.searchsorted(work.candidates[feature].threshold or 0.0))
    drawn = np.union1d(kept_steps(len(every) - 1, MOST_VERTICES, even=True), [peak])
    x, gains = curve.thresholds[drawn], every[drawn]
    thresholds = [sheet.stages.words.threshold(feature, each) for each in x.tolist()]
    texts = [
        f"≤ {at}\n{score}: {score_text(gain)}"
        for at, gain in zip(thresholds, gains.tolist(), strict=True)
    ]
    classes, centres = problem.dataset.classes, (edges[1:] + edges[:-1]) / 2
    traces: list[axes.Spec] = []
    for code in np.flatnonzero(counts.any(axis=1)).tolist():
        said = [f"{classes[code]}: {amount(rows)}" for rows in counts[code].tolist()]
        bar = {"type": "bar", "x": centres, "y": heights[code], "hovertext": said}
        traces.append(bar | {"marker": {"color": code, "opacity": 0.5}, "hoverinfo": "text"})
    line, best = axes.hover(x, gains, texts) | {"mode": "lines"}, drawn.searchsorted(peak)
    dashes = {"color": MUTED, "width": 1, "dash": "dash"}
    star = {"mode": "markers", "marker": {"symbol": "star", "size": 14, "color": ACCENT}}
    traces += [
        line | {"line": dashes, "mode": "lines+markers" if len(x) < 40 else "lines"},
        line | {"y": np.where(curve.allowed[drawn], gains, np.nan), "line": {"color": INK}},
        axes.hover([x[best]], [gains[best]], [texts[best]]) | star,
    ]
    marks = [Segments(cut, -np.inf, cut, np.inf, color=ACCENT, width=2.5)]
    legend = [*class_keys(classes), Key(score, INK), Key(_("best"), ACCENT, 5)]
    if not curve.allowed.all():
        legend.append(Key(_("a side too small"), MUTED, dashed=True))
    across, up = axes.axis(name, limits, grid=False), axes.axis(score, (0, top))
    figure = axes.figure(across, up, traces, barmode="stack", bargap=0.12)
    alt = _("The gain at each threshold of {name}, over a histogram of the classes.", name=name)
    title = _("Every threshold, over the rows")
    return Chart(title, figure, marks, alt, legend=legend, name="gains", **panel)


def gain_scene(sheet: NodeWorksheet, feature: int) -> Scene:
    best = sheet.work.candidates[feature].threshold or 0.0
    return Scene([_gain_chart(sheet, feature, best, span=12, tall=1)])


def swept_cuts(sheet: NodeWorksheet, feature: int, typed: float) -> tuple[float, ...]:
    """One a frame."""
    every, best = sheet.work.curve(feature).thresholds, sheet.work.candidates[feature].threshold
    frames = int(np.clip(ROWS_TO_SCORE // len(sheet.work.rows), 12, MOST_FRAMES))
    cuts = np.union1d(every[kept_steps(len(every) - 1, frames, even=True)], [best or 0.0, typed])
    return tuple(cuts.tolist())


def sweep_scene(sheet: NodeWorksheet, feature: int, cuts: tuple[float, ...], typed: float) -> Scene:
    """The threshold moves across the column, and comes to rest at the typed one."""
    tried = [sheet.work.try_split(feature, cut) for cut in cuts]
    lines = [working(sheet, each) for each in tried]
    rows = [[[" ".join(line[i]) for line in lines]] for i in range(len(lines[0]))]
    labels = [sheet.branch_names(each)[0] for each in tried]
    values = [score_text(sheet.score(each)) for each in tried]
    scores = [Score(_("your {score}", score=sheet.score_name), values, labels)]
    if sheet.best:
        split = "" if sheet.best.threshold is None else sheet.branch_names(sheet.best)[0]
        detail = f"{sheet.name(sheet.best)[:40]} {split}".strip()
        scores.append(Score(_("the best here"), score_text(sheet.score(sheet.best)), detail))
    panels = [
        _gain_chart(sheet, feature, np.array(cuts)[:, None], span=7, scrub=np.array(cuts)),
        _sides(sheet, tried),
        TablePanel(_("The arithmetic"), rows, header=False, span=5, tall=1, name="arithmetic"),
    ]
    places = np.arange(1.0, len(cuts) + 1)
    axis = Axis(_("Threshold"), places, labels, cuts.index(typed), 5.0)
    return Scene(panels, axis, [comparison(sheet, each) for each in tried], scores)


def _sides(sheet: NodeWorksheet, tried: list[Candidate]) -> Chart:
    """The mix of classes on each side, as bars that move with the threshold."""
    counts = np.array([each.counts for each in tried])  # (frame, side, class)
    side, code = np.indices(counts.shape[1:]).reshape(2, -1)
    stop = counts.cumsum(axis=2).reshape(len(tried), -1)
    start = stop - counts.reshape(stop.shape)
    classes = sheet.stages.problem.dataset.classes
    labels = [[mix(part) for part in each.counts] for each in tried]
    tip = Tip([classes[k] for k in code], {_("rows"): stop - start})
    marks = [
        Boxes(start, side - 0.3, stop, side + 0.3, color=code, fill=0.8, tip=tip),
        Text(counts.sum(axis=2), [0, 1], labels, align="left", dx=6, size=14),
    ]
    figure = axes.figure(
        axes.axis(_("rows"), (0, 1.25 * sheet.work.counts.sum())),
        axes.named_axis("", [_("left side"), _("right side")], range=[1.5, -0.5]),
    )
    alt = _("The rows of each class on the left and on the right of the threshold.")
    return Chart(_("The two sides"), figure, marks, alt, span=5, tall=1, name="sides")


def comparison(sheet: NodeWorksheet, tried: Candidate) -> str:
    """A split of the student's own against the algorithm's."""
    if not tried.divides:
        return _("All the rows go one way, so this is no split.")
    own = sheet.score(tried)
    said = _("Your split has a {score} of {value}.", score=sheet.score_name, value=score_text(own))
    if tried.ruled_out:
        return sentences(said, _("It is not allowed."), sheet.objection(tried))
    if sheet.best is None:
        return sentences(said, _("The algorithm's rules allow no split here."))
    best = sheet.score(sheet.best)
    if abs(own - best) < 1e-9:
        verdict = _("That is as good as the best that the algorithm finds.")
    elif own < best:
        verdict = _("The algorithm does better: {value}, on {name}.")
    else:
        verdict = _(
            "That beats the algorithm's {value}, on {name}, but its rules do not offer this split."
        )
    name = quoted(sheet.name(sheet.best))
    return sentences(said, verdict.format(value=score_text(best), name=name))
