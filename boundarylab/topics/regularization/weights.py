"""The weights along the whole path, and as bars at one strength."""

from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Line, Mark, Points, Segments, Text, Tip
from boundarylab.figures.palette import ACCENT, CLASS_SHADES, GOLD, INK, MUTED, ROSE, TEAL
from boundarylab.figures.scene import Chart, Key
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, number
from engine.arrays import Floats, Ints

from .paths import ValidatedPath

LEADING_COLORS = (ACCENT, TEAL, GOLD)
NOISE_COLOR = ROSE
MOST_LEADERS = 6
MOST_LINES = 250
HEADROOM = 6  # the scale ends at this many times the largest weight of the best model


def strength_axis(strengths: Floats) -> axes.Spec:
    """λ falls from left to right, as it does on the play bar."""
    limits = (strengths[0] * 1.15, strengths[-1] / 1.15)
    return axes.axis(_("← stronger      λ      weaker →"), limits, log=True, tickformat="~g")


def strength_marker(strengths: Floats) -> Segments:
    at = strengths[:, None]
    return Segments(at, -np.inf, at, np.inf, color=INK, width=1.2)


def shared_range(fits: tuple[ValidatedPath, ...]) -> axes.Range:
    """One scale for all the pictures, which runaway weights may leave."""
    reach = HEADROOM * max(0.5, *(fit.largest[fit.home] for fit in fits))
    lowest = min(0.0, *(fit.weights.min() for fit in fits))
    highest = max(0.0, *(fit.weights.max() for fit in fits))
    return float(max(lowest, -reach)), float(min(highest, reach))


def paths(title: str, fit: ValidatedPath, scale: axes.Range, **panel: Any) -> Chart:
    strengths, weights = fit.path.strengths, fit.weights
    ranked, colors = _ranked(fit), _colors(fit)
    leaders = ranked[: len(LEADING_COLORS) if fit.path.classes == 2 else MOST_LEADERS]
    others = ranked[len(leaders) : MOST_LINES]
    faintness = float(np.clip(4 / np.sqrt(1 + len(others)), 0.25, 0.6))
    marks: list[Mark] = []
    for color in np.unique(colors[others]).tolist():
        group = weights[:, others[colors[others] == color]].T
        # NaN parts one weight's line from the next.
        lines = np.column_stack([group, np.full(len(group), np.nan)]).ravel()
        along = np.tile(np.append(strengths, np.nan), len(group))
        tip = Tip("", {"λ": along, _("weight"): lines})
        marks.append(Line(along, lines, color=color, width=1, opacity=faintness, tip=tip))
    for j in leaders:
        tip = Tip(fit.weight_name(j), {"λ": strengths, _("weight"): (path := weights[:, j])})
        marks.append(Line(strengths, path, color=int(colors[j]), width=2.2, tip=tip))
    marks += [
        strength_marker(strengths),
        Points(strengths[:, None], weights[:, leaders], color=colors[leaders], size=8),
    ]
    figure = axes.figure(
        strength_axis(strengths), axes.axis(_("weight"), axes.rounded(axes.padded(scale)))
    )
    legend = [Key(_("noise"), NOISE_COLOR)] if fit.terms.noise.size else []
    note = _("The {count} largest of {total}.", count=MOST_LINES, total=len(ranked))
    note = note if len(ranked) > MOST_LINES else ""
    alt = _("Each weight against λ. The penalty weakens to the right.")
    return Chart(title, figure, marks, alt, legend=legend, note=note, scrub=strengths, **panel)


def bars(fit: ValidatedPath, scale: axes.Range, lines: int, **panel: Any) -> Chart:
    """The largest weights at each strength, kept in one order so that the bars stay put."""
    ranked = _ranked(fit)
    largest = np.argsort(-np.abs(fit.weights[:, ranked]), axis=1, kind="stable")[:, :lines]
    shown = ranked[np.sort(largest, axis=1)]
    values = np.take_along_axis(fit.weights, shown, axis=1)
    names = {j: fit.weight_name(j) for j in np.unique(shown).tolist()}
    # As shares of the panel's height, so that more bars need no new axis.
    height = 1 / max(shown.shape[1], lines // 2)
    place, is_nonzero = (np.arange(shown.shape[1]) + 0.5) * height, values != 0
    lengths = np.minimum(np.abs(values) / (max(map(abs, scale)) or 1), 1)
    style: dict[str, Any] = {
        "color": np.where(is_nonzero, INK, MUTED),
        "opacity": np.where(is_nonzero, 1.0, 0.7),
        "halo": False,
        "glide": False,
    }
    named = [[names[j] for j in row] for row in shown.tolist()]
    printed = [[_printed(weight) if weight else "0" for weight in row] for row in values.tolist()]
    colors, tip = _colors(fit)[shown], Tip(named, {_("weight"): values})
    top, bottom = place - 0.43 * height, place + 0.43 * height
    marks = [
        Boxes(0, top, lengths, bottom, color=colors, fill=0.38, tip=tip),
        Text(0, place, named, align="left", dx=3, room=160, **style),
        Text(1, place, printed, align="right", **style),
    ]
    figure = axes.figure(
        axes.hidden_axis((0, 1), fixedrange=True), axes.hidden_axis((1, 0), fixedrange=True)
    )
    total, counts = len(ranked), fit.survivors.tolist()
    titles = [_("{count} of {total} weights not zero", count=n, total=total) for n in counts]
    note = _("The {count} largest.", count=lines) if total > lines else ""
    alt = _("A bar for the size of each weight. Weights of exactly zero are grey.")
    return Chart(titles, figure, marks, alt, note=note, **panel)


def _printed(weight: float) -> str:
    """Only an exact zero reads as one."""
    return fixed(weight, 2) if abs(weight) >= 0.005 else number(weight, 1)


def _ranked(fit: ValidatedPath) -> Ints:
    """The weights by their size in the best model, then by how long they survive."""
    sizes = np.abs(fit.weights)
    return np.lexsort((-np.count_nonzero(sizes, axis=0), -sizes[fit.home]))


def _colors(fit: ValidatedPath) -> Ints:
    """One for each weight, shared by its line and its bar, so that the bars name the lines."""
    if fit.path.classes > 2:
        colors = fit.output_of % len(CLASS_SHADES)
    else:
        colors = np.full(len(fit.term_of), MUTED)
        leaders = _ranked(fit)[: len(LEADING_COLORS)]
        colors[leaders] = LEADING_COLORS[: len(leaders)]
    return np.where(fit.term_of >= fit.terms.real, NOISE_COLOR, colors)
