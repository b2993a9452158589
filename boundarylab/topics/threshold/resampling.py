"""Which training rows were copied or dropped, and what that does to the probabilities."""

from dataclasses import replace

import numpy as np

from boundarylab.figures import axes, maps
from boundarylab.figures.charts import bars
from boundarylab.figures.marks import RING, Mark, Points, Segments, Tip
from boundarylab.figures.palette import ACCENT, CIRCLE, CROSS, GOLD, INK, MUTED, ROSE, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Scene, named
from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import number, quoted, sentences, shorten
from engine.linear import logit

from .charts import odds_axis, odds_limits
from .evaluation import Evaluation
from .maps import PartPlane, log_odds_regions, part_of
from .narration import share
from .remedies import Remedy

COLORS = (TEAL, GOLD, ROSE)
ROWS_COMPARED = 150


def resampling(result: Evaluation, remedies: tuple[Remedy, ...], whole: Plane) -> Scene:
    problem = result.problem
    means = [float(problem.y_scored.mean()), *(float(each.proba.mean()) for each in remedies)]
    name = shorten(problem.dataset.classes[1], 14)
    title = _("Mean P({name}) of {rows}", name=name, rows=problem.scored_rows)
    names, colors = [_("True share"), *(each.name for each in remedies)], [MUTED, ACCENT, *COLORS]
    plane = part_of(whole, result.binary, problem.train)
    panels = named(
        copies=_copies(plane, remedies[0], remedies[1]),
        drops=_drops(plane, remedies[0], remedies[2]),
        shift=_shift(result, *remedies),
        means=bars(title, names, means, [*map(share, means)], colors[: len(names)], span=4, tall=1),
    )
    return Scene(panels, caption=_verdict(result, means))


def _copies(plane: PartPlane, plain: Remedy, over: Remedy) -> Chart:
    drawn, most = over.uses[np.searchsorted(plane.among, plane.rows)], over.uses.max()
    sizes = plane.marker_size + 2 * np.ceil(8 * np.sqrt(drawn / most))
    rings = plane.rings((drawn > 1) * 0.55, color=TEAL, size=sizes.astype(np.intp))
    added = round((over.uses - 1).sum())
    title = ngettext("Oversampling adds {count} copy", "Oversampling adds {count} copies", added)
    widths = _("Wider rings mean more copies; the most is {count}.", count=int(most - 1))
    note = sentences(widths, maps.outline_note(plane, plane.note))
    lines, legend = _boundaries(plane, plain, over, Key(_("copied"), TEAL, CIRCLE, RING))
    return plane.chart(title, [rings], None, lines, legend=legend, note=note, span=4)


def _drops(plane: PartPlane, plain: Remedy, under: Remedy) -> Chart:
    # Drawn apart, so that thinning the many dropped rows hides none of the few kept ones.
    kept, dropped = (replace(plane, among=plane.among[under.uses == uses]) for uses in (1, 0))
    crosses = Points(*dropped.positions, color=MUTED, shape=CROSS, size=6, opacity=0.5)
    title = _("Undersampling drops {rows}", rows=quantities.rows(len(dropped.among)))
    note = sentences(
        _("It keeps {count} of each class.", count=len(kept.among) // 2),
        maps.outline_note(plane, plane.describe(len(kept.rows) + len(dropped.rows))),
    )
    lines, legend = _boundaries(plane, plain, under, Key(_("dropped"), MUTED, CROSS))
    dots = kept.dots(size=plane.marker_size)
    return plane.chart(title, [crosses], None, lines, dots=dots, legend=legend, note=note, span=4)


def _boundaries(
    plane: PartPlane, before: Remedy, after: Remedy, key: Key
) -> tuple[list[Mark], list[Key]]:
    marks: list[Mark] = []
    for model, color in ((before.model, ACCENT), (after.model, INK)):
        assert model
        regions = (
            maps.neighbour_regions(plane, model.predict(plane.X))
            if plane.shows_neighbours
            else log_odds_regions(plane, model)
        )
        marks.append(maps.outline(regions, color, 2))
    return marks, [*plane.keys, key, Key(_("before"), ACCENT), Key(_("after"), INK)]


def _shift(result: Evaluation, plain: Remedy, *others: Remedy) -> Chart:
    low, high = limits = odds_limits(result)
    order = np.argsort(plain.proba)
    rows = order[np.unique(np.linspace(0, len(order) - 1, ROWS_COMPARED).astype(np.intp))]
    before, *after = (logit(each.proba[rows]).clip(low, high) for each in (plain, *others))
    marks: list[Mark] = [Segments(low, low, high, high, color=MUTED, width=1, dashed=True)]
    for k, remedy in enumerate(others):
        tip = Tip(remedy.name, {_("before"): plain.proba[rows], _("after"): remedy.proba[rows]})
        marks.append(Points(before, after[k], color=COLORS[k], shape=k, size=4, tip=tip))
    legend = [Key(each.name, COLORS[k], k) for k, each in enumerate(others)]
    figure = axes.figure(
        odds_axis(_("plain model's probability"), limits, 4),
        odds_axis(_("after"), limits, 4) | {"automargin": True},
    )
    alt = _("Each row's probability after a remedy, against its probability under the plain model.")
    return Chart(_("Row by row"), figure, marks, alt, legend=legend, span=4, tall=1)


def _verdict(result: Evaluation, means: list[float]) -> str:
    classes, sizes = result.problem.dataset.classes, np.bincount(result.problem.y_train)
    if sizes[0] == sizes[1]:
        return _(
            "The training rows are balanced already, so nothing is copied, dropped or weighted."
        )
    return _(
        "Each remedy makes {rare} count {ratio} times as much. {name} is {true} of {rows}; the "
        "plain model expects {plain}, and the remedies {low} to {high}. Moving the threshold "
        "leaves the probabilities alone.",
        rare=quoted(classes[sizes.argmin()]),
        ratio=f"{sizes.max():,} / {sizes.min():,} = {number(sizes.max() / sizes.min(), 3)}",
        name=quoted(classes[1]),
        true=share(means[0]),
        rows=result.problem.scored_rows,
        plain=share(means[1]),
        low=share(min(means[2:])),
        high=share(max(means[2:])),
    )
