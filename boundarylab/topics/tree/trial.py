"""A number's gain at every threshold, and a split of the student's own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Channel, Line, Mark, Points, Segments, Text
from boundarylab.figures.palette import ACCENT, INK, MUTED
from boundarylab.figures.plane import class_keys
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score, Table
from boundarylab.locale.formats import fixed, quoted
from engine.arrays import Floats, Ints
from engine.trees import Candidate, ThresholdCurve

from .worksheet import Sheet, mix, working

BINS = 32
MOST_VERTICES = 1500
MOST_FRAMES, ROWS_TO_SCORE = 100, 5_000_000  # a sweep scores the node's rows once a frame


@dataclass(frozen=True, eq=False)
class Column:
    """A number column at one node. It has at least two values there."""

    sheet: Sheet
    feature: int

    @cached_property
    def curve(self) -> ThresholdCurve:
        return self.sheet.work.curve(self.feature)

    @property
    def best(self) -> Candidate:
        return self.sheet.work.candidates[self.feature]

    @property
    def gain_name(self) -> str:
        return "Gini gain" if self.sheet.work.score == "gini_gain" else "gain"

    @property
    def gains(self) -> Floats:
        return self.curve.gini_gain if self.sheet.work.score == "gini_gain" else self.curve.gain


def gain_chart(column: Column, cut: Channel, span: int, tall: int) -> Chart:
    """The gain at each threshold, over the classes' histograms, with a line at `cut`."""
    problem, work, curve = column.sheet.grown.problem, column.sheet.work, column.curve
    values, name = problem.X_train[work.rows, column.feature], column.sheet.name(column.best)
    known = ~np.isnan(values)
    limits, top = axes.padded(values, 0.02), axes.round_up(1.08 * column.gains.max())
    edges = np.linspace(*limits, BINS + 1)
    counts = np.zeros((problem.classes, BINS))
    place = (edges.searchsorted(values[known]) - 1).clip(0, BINS - 1)
    np.add.at(counts, (problem.y_train[work.rows[known]], place), work.weights[known])
    heights = counts * 0.6 * top / counts.sum(axis=0).max()
    code, at = counts.nonzero()
    upper, gap = heights.cumsum(axis=0)[code, at], (edges[1] - edges[0]) / 16
    peak = int(curve.thresholds.searchsorted(column.best.threshold or 0.0))
    drawn = np.union1d(_spread(len(curve.thresholds), MOST_VERTICES), [peak])
    x, gains = curve.thresholds[drawn], column.gains[drawn]
    marks: list[Mark] = [
        Boxes(
            edges[at] + gap,
            upper - heights[code, at],
            edges[at + 1] - gap,
            upper,
            color=code,
            fill=0.5,
        ),
        Line(x, gains, color=MUTED, width=1, dashed=True),
        Line(x, np.where(curve.allowed[drawn], gains, np.nan), color=INK),
        Points(x, gains, color=MUTED, size=5, opacity=float(len(x) < 40)),
        Segments(cut, -np.inf, cut, np.inf, color=ACCENT, width=2.5),
        Points(curve.thresholds[peak], column.gains[peak], color=ACCENT, shape=5, size=13),
    ]
    legend = [
        *class_keys(problem.dataset.classes),
        Key(column.gain_name, INK),
        Key("best", ACCENT, 5),
    ]
    if not curve.allowed.all():
        legend.append(Key("a side too small", MUTED, dashed=True))
    figure = axes.figure(axes.axis(name, limits, grid=False), axes.axis(column.gain_name, (0, top)))
    alt = f"The {column.gain_name} at each threshold of {name}, over a histogram of the classes."
    title = "Every threshold, over the rows"
    return Chart(title, figure, marks, alt, legend=legend, span=span, tall=tall)


def gain_scene(sheet: Sheet, feature: int) -> Scene:
    column = Column(sheet, feature)
    return Scene([gain_chart(column, column.best.threshold or 0.0, span=12, tall=1)])


def sweep_scene(sheet: Sheet, feature: int, typed: float) -> Scene:
    """The threshold moves across the column, and comes to rest at the typed one."""
    column = Column(sheet, feature)
    every = column.curve.thresholds
    frames = int(np.clip(ROWS_TO_SCORE // len(sheet.work.rows), 12, MOST_FRAMES))
    cuts = np.union1d(every[_spread(len(every), frames)], [column.best.threshold or 0.0, typed])
    tried = [sheet.work.try_split(feature, cut) for cut in cuts.tolist()]
    lines = [working(sheet, each) for each in tried]
    rows = [[[" ".join(line[i]) for line in lines]] for i in range(len(lines[0]))]
    labels = [sheet.branch_names(each)[0] for each in tried]
    scores = [
        Score(f"your {sheet.score_name}", [fixed(sheet.score(each)) for each in tried], labels)
    ]
    if sheet.best:
        best = f"{sheet.name(sheet.best)[:40]} {sheet.branch_names(sheet.best)[0]}"
        detail = best if sheet.best.threshold is not None else sheet.name(sheet.best)[:40]
        scores.append(Score("the best here", fixed(sheet.score(sheet.best)), detail))
    return Scene(
        [
            gain_chart(column, cuts[:, None], span=7, tall=2),
            _sides(sheet, tried),
            Table("The arithmetic", rows, header=False, span=5, tall=1),
        ],
        Axis(
            "Threshold",
            np.arange(1, len(cuts) + 1, dtype=float),
            labels,
            int(cuts.searchsorted(typed)),
            5.0,
        ),
        [judgement(sheet, each) for each in tried],
        scores,
    )


def _sides(sheet: Sheet, tried: list[Candidate]) -> Chart:
    """The mix of classes on each side, as bars that move with the threshold."""
    counts = np.array([each.counts for each in tried])  # (frame, side, class)
    side, code = np.indices(counts.shape[1:]).reshape(2, -1)
    stop = counts.cumsum(axis=2).reshape(len(tried), -1)
    start = stop - counts.reshape(stop.shape)
    labels = [[mix(part) for part in each.counts] for each in tried]
    marks = [
        Boxes(start, side - 0.3, stop, side + 0.3, color=code, fill=0.8),
        Text(counts.sum(axis=2), [0, 1], labels, align="left", dx=6, size=14),
    ]
    figure = axes.figure(
        axes.axis("rows", (0, 1.25 * sheet.work.counts.sum())),
        axes.named_axis("", ["left", "right"], range=[1.5, -0.5]),
    )
    alt = "The rows of each class on the left and on the right of the threshold."
    return Chart("The two sides", figure, marks, alt, span=5, tall=1)


def judgement(sheet: Sheet, tried: Candidate) -> str:
    score = f"Your split has a {sheet.score_name} of {fixed(sheet.score(tried))}"
    if not tried.sizes.all() or len(tried.sizes) < 2:
        return "All the rows go one way, so this is no split."
    if tried.ruled_out:
        return f"{score}, but is not allowed: {sheet.objection(tried)}."
    if sheet.best is None:
        return f"{score}. The tree's rules allow no split here."
    best = sheet.score(sheet.best)
    rival = f"{fixed(best)}, on {quoted(sheet.name(sheet.best))}"
    if abs(sheet.score(tried) - best) < 1e-9:
        return f"{score}, as good as the best that the tree finds."
    if sheet.score(tried) < best:
        return f"{score}. The tree does better: {rival}."
    return f"{score}, above the tree's {rival}, but its rules bar this one."


def _spread(count: int, most: int) -> Ints:
    return np.unique(np.linspace(0, count - 1, min(count, most)).round().astype(np.intp))
