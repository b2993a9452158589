"""Stochastic descent on two features that are all positive, and on the same two centred."""

import numpy as np

from boundarylab.errors import DataError
from boundarylab.figures import axes
from boundarylab.figures.landscape import loss_contours
from boundarylab.figures.marks import HOLLOW, Boxes, Line, Mark, Points, Segments
from boundarylab.figures.palette import ACCENT, CIRCLE, CROSS, INK, ROSE
from boundarylab.figures.scene import Axis, Chart, Key, Scene, named
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, quoted, sentences
from engine.arrays import Floats, Ints
from engine.linear import coefficient_plane, fit_logistic
from engine.linear.ravine import row_by_row

from .training import ScaledProblem

UPDATES = 150
DETOUR = np.array([0, -2.0, 2.0])  # from the best weights: one must rise while the other falls
REACH = 3.0
STEADYING_PENALTY = 0.001  # keeps the best weights finite where a line separates the classes


def zigzag(scaled: ScaledProblem, rate: float) -> Scene:
    problem, codes = scaled.problem, scaled.ordinary_y
    Z = scaled.loss.objective.design[1:, : len(codes)].T
    varying = [j for j in dict.fromkeys([*scaled.shown_terms, *range(Z.shape[1])]) if Z[:, j].any()]
    if len(varying) < 2:
        raise DataError(_("The zigzag needs two features that vary. Try Tigers and sparrows."))
    terms, code = varying[:2], 1 if problem.classes == 2 else problem.majority
    X, y = Z[:, terms], (codes == code).astype(np.intp)
    X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    order = np.resize(np.random.default_rng(problem.seed).permutation(len(y)), UPDATES)
    names = [scaled.names[j] for j in terms]
    title = _("All positive: (x − min) / deviation")
    positive, before = _panel(title, X - X.min(0), y, order, rate, names)
    centred, after = _panel(_("Centred: (x − mean) / deviation"), X, y, order, rate, names)
    caption = _(
        "One weight must rise and the other fall. Each update is error × row, so with positive "
        "features both move the same way. Updates that moved them apart: {before} of {step}, "
        "against {after} after centring. The intercept is held at its best value."
    )
    rest = _("Here {name} stands against the rest.", name=quoted(problem.dataset.classes[code]))
    rest, steps = rest if problem.classes > 2 else "", range(UPDATES + 1)
    captions = [
        sentences(caption.format(before=before[n], after=after[n], step=n), rest) for n in steps
    ]
    labels = [_("update {step} of {last}", step=step, last=UPDATES) for step in steps]
    axis = Axis(_("Update"), np.arange(UPDATES + 1.0), labels, seconds=15)
    return Scene(named(positive=positive, centred=centred), axis, captions)


def _panel(
    title: str, X: Floats, y: Ints, order: Ints, rate: float, names: list[str]
) -> tuple[Chart, Ints]:
    """The chart, and how many updates so far have moved the weights in opposite directions."""
    best = fit_logistic(X, y, l2=STEADYING_PENALTY).coefficients
    path = row_by_row(X, y, best[0] + DETOUR, rate, order)
    moves = np.diff(path, axis=0, prepend=path[:1])
    apart = np.cumsum(moves.prod(axis=1) < 0)
    limits = [(middle - REACH, middle + REACH) for middle in best[0, 1:].round(1)]
    contours, sampled = loss_contours(coefficient_plane(best, 1, 2), limits, X, y)

    across, up = (
        axes.axis(_("weight of {name}", name=name), ends, grid=False)
        for name, ends in zip(names, limits, strict=True)
    )
    at_best = axes.tip(_("best"), (across, best[0, 1]), (up, best[0, 2]))
    tip = axes.tip("", (across, path[:, 0]), (up, path[:, 1]))
    u, v = path.T[..., None]
    one_way = bool((X >= 0).all())
    color = ROSE if one_way else ACCENT
    far = np.array([np.inf, -np.inf])
    ends = (far, far) if one_way else (np.tile(far, 2), np.repeat(far, 2))
    before, frames = (path - moves).T[..., None], np.arange(len(path))[:, None]
    marks: list[Mark] = [
        Boxes(u, v, *ends, color=color, fill=0.09),
        contours,
        Points(*best[0, 1:], shape=CROSS, size=11, tip=at_best),
        Points(*path[0], hollow=HOLLOW, size=9),
        Line(*path.T, upto=frames, head=True, color=color, width=1.6, tip=tip),
        Segments(before[0], before[1], u, v, color=INK, width=2.5, glide=False),
    ]
    moved = _("This row is ({x}, {y}), so the weights move by ({u}, {v}).")
    notes = [_("The weights start here.")]
    for (x1, x2), (du, dv) in zip(X[order], moves[1:], strict=True):
        notes.append(moved.format(x=fixed(x1, 2), y=fixed(x2, 2), u=fixed(du), v=fixed(dv)))
    tint = sentences(_("The tint shows where they can go next."), sampled)
    notes = [sentences(note, tint) for note in notes]
    figure = axes.figure(across, up)
    legend = [Key(_("start"), INK, CIRCLE, HOLLOW), Key(_("best"), INK, CROSS)]
    alt = _("The path of two weights, updated one row at a time, over contours of the loss.")
    return Chart(title, figure, marks, alt, note=notes, legend=legend), apart
