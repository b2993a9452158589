"""The small charts that follow the threshold."""

from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.linear import SUPERSCRIPTS
from boundarylab.figures.marks import Boxes, Line, Mark, Points, Segments, Text, Tip
from boundarylab.figures.palette import ACCENT, BAD, INK, MUTED, TEAL, TEST, TRAINING
from boundarylab.figures.scene import Chart, Key
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import fixed, shorten
from engine.arrays import Floats
from engine.linear import logit, sigmoid
from engine.metrics import Curve, precision_recall_curve, roc_curve

from .evaluation import Costs, Evaluation
from .narration import decimal

BINS = 44
FURTHEST_SCORE = 16.0  # the histograms stretch this far for rows beyond the finest thresholds
CURVE_CELLS = 300  # a side; finer detail than this cannot be seen
DIAMOND = 3


def odds_limits(result: Evaluation) -> axes.Range:
    """Whole log-odds, a little past the finest thresholds."""
    low, high = logit(result.thresholds[[1, -2]])
    return float(np.floor(low - 0.5)), float(np.ceil(high + 0.5))


def _histogram_limits(result: Evaluation, scores: Floats) -> axes.Range:
    low, high = odds_limits(result)
    reach = FURTHEST_SCORE + max(0, -low - 8)
    first, last = np.quantile(scores.clip(-reach, FURTHEST_SCORE), [0.01, 0.99]) / 2
    return min(low, 2 * float(np.floor(first))), max(high, 2 * float(np.ceil(last)))


def odds_axis(title: str, limits: axes.Range, ticks: int) -> axes.Spec:
    """Probabilities placed by their log-odds, which spreads out those near 0 and 1."""
    powers = np.arange(1, 13)
    every = int(np.ceil((limits[1] - limits[0]) / np.log(10) / ticks))
    tail = 10.0 ** -powers[every - 1 :: every]
    values = np.concatenate([tail[::-1], [0.5], 1 - tail])
    labels = [_tick_label(value) for value in values.tolist()]
    return axes.axis(title, limits, grid=False, tickvals=logit(values), ticktext=labels)


def _tick_label(p: float) -> str:
    if min(p, 1 - p) > 2e-4:
        return decimal(p)
    power = str(round(-np.log10(min(p, 1 - p)))).translate(SUPERSCRIPTS)
    return f"{'1−' * (p > 0.5)}10⁻{power}"


def histograms(result: Evaluation, **panel: Any) -> Chart:
    """Positives stand on the line and negatives hang from it, so the cut makes four quarters."""
    problem, counts = result.problem, result.counts
    scores = logit(result.proba)
    low, high = limits = _histogram_limits(result, scores)
    edges = np.linspace(low, high, BINS + 1)
    scores, ends = scores.clip(low, high), np.concatenate([[0], sigmoid(edges[1:-1]), [1]])
    between = {_("probability from"): ends[:-1], _("up to"): ends[1:]}
    at = logit(result.thresholds).clip(low, high)[:, None]
    marks: list[Mark] = [
        Boxes(low, 0, at, np.inf, color=BAD, fill=0.09),
        Boxes(at, 0, high, -np.inf, color=BAD, fill=0.09),
    ]
    for code, (side, color) in enumerate(zip((-1, 1), result.binary.colors, strict=True)):
        rows = np.histogram(scores[problem.y_scored == code], edges)[0]
        heights = side * rows / max(rows.max(), 1)
        tip = Tip(problem.dataset.classes[code], {_("rows"): rows} | between)
        left, right = edges[:-1] + 0.02, edges[1:] - 0.02
        marks.append(Boxes(left, 0, right, heights, color=color, fill=0.85, tip=tip))
    marks += [
        Segments(low, 0, high, 0, color=MUTED, width=1),
        Segments(at, -np.inf, at, np.inf, width=2),
    ]
    for words, tally, x, y, color in (
        (_("missed: {count}"), counts.fn, low, 1.2, BAD),
        (_("cleared: {count}"), counts.tn, low, -1.2, INK),
        (_("found: {count}"), counts.tp, high, 1.2, INK),
        (_("false alarms: {count}"), counts.fp, high, -1.2, BAD),
    ):
        texts = [[words.format(count=f"{each:,}")] for each in tally.tolist()]
        text = Text(x, y, texts, color=color, bold=True, align="left", dx=5)
        marks.append(text if x == low else replace(text, align="right", dx=-5))
    names = [shorten(name, 10) for name in problem.dataset.classes]
    across = odds_axis(_("P({name}) by log-odds, ends reach 0 and 1", name=names[1]), limits, 9)
    up = axes.axis("", (-1.4, 1.4), grid=False, tickvals=[-0.6, 0.6], ticktext=names)
    figure = axes.figure(across, up | {"automargin": True})
    alt = _("A histogram of each class's probabilities. Rows right of the threshold are flagged.")
    title = _("Histogram of each class (scaled separately)")
    return Chart(title, figure, marks, alt, scrub=at[:, 0], **panel)


def roc_chart(result: Evaluation, **panel: Any) -> Chart:
    counts, curve = result.counts, roc_curve(result.problem.y_scored, result.proba)
    titles = [_("false positive rate"), _("recall")]
    marks: list[Mark] = [Segments(0, 0, 1, 1, color=MUTED, width=1, dashed=True)]
    if curve:
        here = counts.false_positive_rate.value, counts.recall.value
        marks += _curve_marks(titles, curve.x, curve.y, *here)
    return _unit_chart(_("ROC"), curve, titles, marks, **panel)


def precision_chart(result: Evaluation, **panel: Any) -> Chart:
    y, counts = result.problem.y_scored, result.counts
    curve, chance = precision_recall_curve(y, result.proba), float(y.mean())
    titles = [_("recall"), _("precision")]
    marks: list[Mark] = [Segments(0, chance, 1, chance, color=MUTED, width=1, dashed=True)]
    if curve:
        steps = np.repeat(curve.x, 2)[1:-1], np.repeat(curve.y[1:], 2)
        marks += _curve_marks(titles, *steps, counts.recall.value, counts.precision.value)
    return _unit_chart(_("Precision-recall"), curve, titles, marks, **panel)


def _curve_marks(
    titles: list[str], x: Floats, y: Floats, here_x: Floats, here_y: Floats
) -> list[Mark]:
    cells = np.round(np.array([x, y]) * CURVE_CELLS)
    seen = np.concatenate([[True], np.diff(cells).any(axis=0)])
    x, y, here = x[seen], y[seen], (here_x[:, None], here_y[:, None])
    on_curve, at_threshold = (Tip(shares={titles[0]: u, titles[1]: v}) for u, v in ((x, y), here))
    return [
        Line(np.append(x, [1, 0]), np.append(y, [0, 0]), color=ACCENT, width=0, fill=0.1),
        Line(x, y, color=ACCENT, tip=on_curve),
        Points(*here, size=11, glide=False, tip=at_threshold),
    ]


def _unit_chart(
    kind: str, curve: Curve | None, titles: list[str], marks: list[Mark], **panel: Any
) -> Chart:
    x, y = (axes.axis(title, (-0.05, 1.06), tickvals=[0, 0.5, 1]) for title in titles)
    if curve is None:
        marks = [Text(0.5, 0.5, _("needs both classes"), color=MUTED)]
    title = _("{name}: area {area}", name=kind, area=fixed(curve.area)) if curve else kind
    alt = _("{title}. Guessing gives the dashed line.", title=title)
    return Chart(title, axes.figure(x, y), marks, alt, **panel)


def cost_chart(result: Evaluation, costs: Costs, **panel: Any) -> Chart:
    """The cross-validated cost is scaled to the number of scored rows, so the curves compare."""
    problem, limits, rows = result.problem, odds_limits(result), len(result.problem.scored)
    along = logit(result.thresholds).clip(*limits)
    scored = result.counts.cost(costs.miss, costs.alarm)
    marks: list[Mark] = [Segments(along[:, None], -np.inf, along[:, None], np.inf, width=1)]
    legend = [Key(_("test") if len(problem.test) else _("training"), TEST)]
    lowest = float(scored.min())
    best: list[Mark] = []

    def curve(name: str, cost: Floats, **style: Any) -> Line:
        tip = Tip(name, {_("threshold"): result.thresholds, _("cost"): cost})
        return Line(along, cost, tip=tip, **style)

    if result.validated and (at := costs.best) is not None:
        validated = result.validated.cost(costs.miss, costs.alarm) * rows / len(problem.train)
        marks.append(curve(_("cross-validated"), validated, color=TRAINING, width=1.5))
        label = _("best: {threshold}", threshold=decimal(result.thresholds[at]))
        best = [Points(along[at], validated[at], color=TEAL, shape=DIAMOND, size=11)]
        legend = [Key(_("cross-validated"), TRAINING), *legend, Key(label, TEAL, DIAMOND)]
        lowest = max(lowest, validated[at])
    here = Points(along[:, None], scored[:, None], size=9)
    marks += [curve(problem.scored_rows, scored, color=TEST), *best, here]
    # Flagging every row or none needs no model, so costs far above that are left off the chart.
    share = float(problem.y_train.mean())
    without_model = rows * min(costs.miss * share, costs.alarm * (1 - share))
    highest = axes.round_up(
        1.15 * max(lowest, without_model, min(scored[result.half], 5 * without_model))
    )
    figure = axes.figure(
        odds_axis(_("threshold"), limits, 4),
        axes.axis(_("per {rows}", rows=quantities.rows(rows)), (-0.04 * highest, highest)),
    )
    alt = _("The cost of the mistakes at each threshold.")
    return Chart(_("Cost"), figure, marks, alt, legend=legend, scrub=along, **panel)
