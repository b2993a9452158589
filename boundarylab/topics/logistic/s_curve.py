"""The S-curve: the model's probability along one feature, over the rows that it learnt from."""

from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import HOLLOW, Boxes, Line, Mark, Points, Segments, Tip
from boundarylab.figures.palette import CIRCLE, MUTED, class_shape
from boundarylab.figures.plane import MOST_DRAWN, MOST_KEYS, class_keys, jitter, row_labels
from boundarylab.figures.scene import Chart, Key
from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import sentences, shorten
from engine.arrays import Floats
from engine.linear import logit
from engine.prepare import binned_shares, thinned_rows

from .curve import FURTHEST_LOG_ODDS, MOST_CATEGORIES, Group, SCurve

BINS = 14
HIGHEST_ODDS = 20.0


def curve_chart(curve: SCurve, log_odds: Floats, **panel: Any) -> Chart:
    problem, x = curve.problem, curve.along
    up, marks, keys = _vertical_axis(curve, log_odds[:, -1]), [], []
    if problem.classes == 2:
        marks, keys = [_rows(curve, *up["range"])], class_keys(problem.dataset.classes)
    even = float(curve.on_scale(np.zeros(1))[0])
    marks.append(Segments(-np.inf, even, np.inf, even, color=MUTED, width=1, opacity=0.5))
    for group, values in zip(curve.groups, curve.on_scale(log_odds), strict=True):
        tip = axes.tip(group.label, *[(curve.axis, x)] * (not curve.is_category), (up, values))
        style: dict[str, Any] = {"color": group.color, "width": 3, "tip": tip}
        steps = Segments(x - 0.35, values, x + 0.35, values, **style)
        marks.append(steps if curve.is_category else Line(x, values, **style))
        marks += _shares(curve, group, up)
        keys.append(Key(group.label, group.color))
    keys.append(Key(_("share in a bin"), MUTED, CIRCLE, HOLLOW))
    if curve.by is not None:
        marks.append(_overall_shares(curve))
        keys.append(Key(_("overall share"), MUTED, dashed=True))
    elif line := _least_squares(curve, up):
        marks.append(line)
        keys.append(Key(_("linear regression"), MUTED, dashed=True))
    title = _("{measure} by {name}", measure=up["title"]["text"], name=shorten(curve.name, 30))
    alt = _("The model's curve, over the rows and the share of each class among them.")
    figure = axes.figure(curve.axis, up)
    return Chart(title, figure, marks, alt, legend=keys, note=_note(curve), **panel)


def _vertical_axis(curve: SCurve, log_odds: Floats) -> axes.Spec:
    classes, name = curve.problem.dataset.classes, shorten(curve.problem.dataset.target, 14)
    if len(classes) == 2:
        name = f"{name} = {shorten(classes[1], 12)}"
    if curve.scale == "probability":
        ticks = [0, 0.25, 0.5, 0.75, 1]
        return axes.axis(f"P({name})", (-0.12, 1.12), tickvals=ticks)
    if curve.scale == "odds":
        top = axes.round_up(float(np.exp(log_odds.max().clip(0, np.log(HIGHEST_ODDS)))))
        return axes.axis(_("odds of {name}", name=name), (-0.12 * top, 1.12 * top))
    ends = axes.rounded(
        axes.padded(np.append(log_odds.clip(-FURTHEST_LOG_ODDS, FURTHEST_LOG_ODDS), [-2, 2]), 0.14)
    )
    return axes.axis(_("log-odds of {name}", name=name), ends)


def _rows(curve: SCurve, low: float, high: float) -> Mark:
    """Training rows at 0 and 1. Other scales have no place for those, so they go to the edges."""
    problem = curve.problem
    rows = problem.train[~np.isnan(curve.places[problem.train])]
    rows = rows[thinned_rows(problem.dataset.y[rows], MOST_DRAWN)]
    x, y = curve.places[rows], problem.dataset.y[rows]
    across, up = jitter(rows)
    margin = 0.12 / 1.24  # where 0 lies on the probability axis, as a share of it
    below = 0.03 if curve.scale == "logodds" else margin
    above = margin if curve.scale == "probability" else 0.03
    share = np.where(y, 1 - above, below) + 0.03 * up * (curve.is_category or len(rows) > 40)
    return Points(
        x + 0.6 * across * curve.is_category,
        low + share * (high - low),
        color=y,
        shape=class_shape(y),
        size=6 if len(rows) > 40 else 10,
        opacity=0.6 if len(rows) > 40 else 1.0,
        tip=Tip(row_labels(problem, rows), {} if curve.is_category else {curve.name: x}),
    )


def _shares(curve: SCurve, group: Group, up: axes.Spec) -> list[Mark]:
    x, hits = curve.observed(group)
    if not len(x):
        return []
    bins = MOST_CATEGORIES if curve.is_category else int(np.clip(len(x) ** 0.5 / 2, 2, BINS))
    means, shares, rows = binned_shares(x, hits, bins)
    heights = curve.on_scale(logit(shares))
    name = curve.problem.dataset.classes[group.code]
    text = _("{name}: {hits} of {rows}")
    labels = [
        text.format(name=name, hits=f"{share * n:,.0f}", rows=quantities.training_rows(n))
        for share, n in zip(shares.tolist(), rows.tolist(), strict=True)
    ]
    tip = axes.tip(labels, *[(curve.axis, means)] * (not curve.is_category), (up, heights))
    drawn = np.where(np.isfinite(heights), heights, np.nan)
    sizes = np.where(rows < 10, 7, 11)
    return [Points(means, drawn, color=group.color, hollow=HOLLOW, size=sizes, tip=tip)]


def _overall_shares(curve: SCurve) -> Mark:
    shares, label = np.array(curve.overall_shares), _("overall share")
    levels, colors = curve.on_scale(logit(shares)), [each.color for each in curve.groups]
    tip = Tip([each.label for each in curve.groups], shares={label: shares})
    line = Segments(-np.inf, levels, np.inf, levels, dashed=True, opacity=0.7)
    return replace(line, color=colors, tip=tip)


def _least_squares(curve: SCurve, up: axes.Spec) -> Mark | None:
    """The straight line that the S-curve replaces, since it leaves 0 to 1."""
    problem, (x, hits) = curve.problem, curve.observed(curve.groups[0])
    is_simple = problem.classes == 2 and len(problem.dataset.features) == 1
    if not is_simple or curve.is_category or curve.scale != "probability" or len(set(x)) < 2:
        return None
    heights = np.polynomial.Polynomial.fit(x, hits, 1)(curve.along)
    tip = axes.tip(_("linear regression"), (curve.axis, curve.along), (up, heights))
    return Line(curve.along, heights, color=MUTED, width=1.5, dashed=True, tip=tip)


def _note(curve: SCurve) -> str:
    problem, groups = curve.problem, curve.groups
    held = len(problem.dataset.features) - 1 - (curve.by is not None)
    holding = ngettext(
        "The curve holds {count} more feature at a typical value; the shares do not.",
        "The curve holds {count} more features at typical values; the shares do not.",
        held,
    )
    has_all = np.any([each.members for each in groups], axis=0).all()
    off_scale = _("Rows that are off this scale stand at its edge; such shares are left out.")
    unplaced = int(np.isnan(curve.places[problem.train]).sum())
    left_out = _("Not drawn: {rows} with a gap here.")
    if curve.is_category:
        left_out = _("Not drawn: {rows} in rarer categories.")
    is_thinned = problem.classes == 2 and len(problem.train) - unplaced > MOST_DRAWN
    return sentences(
        holding * (held > 0),
        _("Each class is set against all the others.") * (problem.classes > 2),
        _("The first {count} classes are drawn.", count=MOST_KEYS) * (problem.classes > MOST_KEYS),
        _("The {count} commonest categories have a curve.", count=len(groups)) * (not has_all),
        off_scale * (curve.scale != "probability"),
        left_out.format(rows=quantities.rows(unplaced)) * (unplaced > 0),
        _("A sample of the training rows is drawn; the shares count them all.") * is_thinned,
    )


def spread_chart(curve: SCurve, **panel: Any) -> Chart:
    """Box plots of the feature in each category. Where they differ, the two are confounded."""
    marks: list[Mark] = []
    names = _("lowest"), _("lower quartile"), _("median"), _("upper quartile"), _("highest")
    for k, group in enumerate(curve.groups):
        if len(x := curve.observed(group)[0]):
            low, first, median, third, high = five = np.percentile(x, [0, 25, 50, 75, 100]).tolist()
            tip, color = Tip(group.label, dict(zip(names, five, strict=True))), group.color
            marks += [
                Segments([k, k], [low, third], [k, k], [first, high], color=color),
                Boxes(k - 0.3, first, k + 0.3, third, color=color, fill=0.25, width=1.5, tip=tip),
                Segments(k - 0.3, median, k + 0.3, median, color=color, width=3),
            ]
    labels = [each.label.partition(": ")[2] for each in curve.groups]
    across = axes.named_axis(curve.problem.dataset.names[curve.by or 0], labels, longest=9)
    alt = _("A box plot of the feature in each category.")
    return Chart(_("Spread by category"), axes.figure(across, curve.axis), marks, alt, **panel)
