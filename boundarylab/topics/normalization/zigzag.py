"""Stochastic descent on two features that are all positive, and on the same two centred."""

import numpy as np

from boundarylab.errors import DataError
from boundarylab.figures import axes
from boundarylab.figures.marks import HOLLOW, Boxes, Contours, Line, Mark, Points, Segments
from boundarylab.figures.palette import ACCENT, CIRCLE, CROSS, INK, ROSE
from boundarylab.figures.scene import Axis, Chart, Key, Scene
from boundarylab.locale.formats import counted, fixed, number, quoted
from engine.arrays import Floats, Ints
from engine.linear import coefficient_plane, fit_logistic, loss_surface
from engine.linear.ravine import row_by_row

from .contest import Contest, stand_ins

UPDATES = 150
DETOUR = np.array([0, -2.0, 2.0])  # from the best weights: one must rise while the other falls
REACH = 3.0
SIDE = 41
CONTOUR_ROWS = 300
TINT = "The tint shows where they can go next."
STEADYING_PENALTY = 0.001  # keeps the best weights finite where a line separates the classes


def zigzag(contest: Contest, rate: float) -> Scene:
    problem, codes = contest.problem, contest.ordinary_y
    Z = contest.scaled_loss.objective.design[1:, : len(codes)].T
    varying = [
        j for j in dict.fromkeys([*contest.shown_terms, *range(Z.shape[1])]) if Z[:, j].any()
    ]
    if len(varying) < 2:
        raise DataError("The zigzag needs two features that vary. Try Tigers and sparrows.")
    terms, code = varying[:2], 1 if problem.classes == 2 else problem.majority
    X, y = Z[:, terms], (codes == code).astype(np.intp)
    X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    order = np.resize(np.random.default_rng(problem.seed).permutation(len(y)), UPDATES)
    names = [contest.names[j] for j in terms]
    positive, together = _panel(
        "All positive: (x − min) / deviation", X - X.min(0), y, order, rate, names
    )
    centred, apart = _panel("Centred: (x − mean) / deviation", X, y, order, rate, names)
    against = f" Here {quoted(problem.dataset.classes[code])} stands against the rest."
    captions = [
        "One weight must rise and the other fall. Each update is error × row, so with positive "
        f"features both move the same way: {together[step]} of {counted(step, 'update')} moved "
        f"them apart. After centring, {apart[step]} did. The intercept is held at its best value."
        + against
        * (problem.classes > 2)
        for step in range(UPDATES + 1)
    ]
    labels = [f"update {step} of {UPDATES}" for step in range(UPDATES + 1)]
    axis = Axis("Update", np.arange(UPDATES + 1.0), labels, seconds=15)
    return Scene([positive, centred], axis, captions)


def _panel(
    title: str, X: Floats, y: Ints, order: Ints, rate: float, names: list[str]
) -> tuple[Chart, Ints]:
    """The chart, and how many updates so far have moved the weights in opposite directions."""
    best = fit_logistic(X, y, l2=STEADYING_PENALTY).coefficients
    path = row_by_row(X, y, best[0] + DETOUR, rate, order)
    moves = np.diff(path, axis=0, prepend=path[:1])
    apart = np.cumsum(moves.prod(axis=1) < 0)
    limits = [(middle - REACH, middle + REACH) for middle in best[0, 1:].round(1)]
    grid = [np.linspace(*ends, SIDE) for ends in limits]
    rows, weights = stand_ins(y, CONTOUR_ROWS)
    plane = coefficient_plane(best, 1, 2)
    heights = loss_surface(plane, grid[0], grid[1], X[rows], y[rows], sample_weight=weights).loss
    hint = TINT + f" Contours from {len(rows)} rows." * (len(rows) < len(y))
    levels = np.quantile(heights, np.linspace(0.12, 0.95, 8) ** 2)

    u, v = path.T[..., None]
    one_way = bool((X >= 0).all())
    color = ROSE if one_way else ACCENT
    far = np.array([np.inf, -np.inf])
    ends = (far, far) if one_way else (np.tile(far, 2), np.repeat(far, 2))
    before = (path - moves).T[..., None]
    marks: list[Mark] = [
        Boxes(u, v, *ends, color=color, fill=0.09),
        Contours(heights[None], (*limits[0], *limits[1]), levels=levels, opacity=0.5),
        Points(*best[0, 1:], shape=CROSS, size=11),
        Points(*path[0], hollow=HOLLOW, size=9),
        Line(*path.T, upto=np.arange(len(path))[:, None], head=True, color=color, width=1.6),
        Segments(before[0], before[1], u, v, color=INK, width=2.5, glide=False),
    ]
    notes = [f"The weights start here. {hint}"] + [
        f"This row is ({fixed(X[row, 0], 2)}, {fixed(X[row, 1], 2)}), so at rate {number(rate)} "
        f"the weights move by ({fixed(move[0])}, {fixed(move[1])}). {hint}"
        for row, move in zip(order, moves[1:], strict=True)
    ]
    across, up = (
        axes.axis(f"weight of {name}", ends, grid=False)
        for name, ends in zip(names, limits, strict=True)
    )
    figure = axes.figure(across, up)
    legend = [Key("start", INK, CIRCLE, HOLLOW), Key("best", INK, CROSS)]
    alt = "The path of two weights, updated one row at a time, over contours of the loss."
    return Chart(title, figure, marks, alt, note=notes, legend=legend), apart
