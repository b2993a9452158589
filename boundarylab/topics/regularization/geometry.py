"""Two weights: the loss's contours meet L1's diamond and L2's circle."""

from dataclasses import dataclass

import numpy as np

from boundarylab.errors import DataError
from boundarylab.figures import axes
from boundarylab.figures.marks import Contours, Line, Mark, Points, Segments, Tip
from boundarylab.figures.palette import ACCENT, INK, MUTED, TEAL
from boundarylab.figures.scene import Axis, Chart, Scene, TablePanel, Words
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, number, quoted, sentences
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import PenaltyPath, fit_path, zeroing_strength
from engine.linear.penalties import level_set, loss_pulls, merged_neighbours, profile_loss

from .paths import Terms
from .timeline import strength_labels

FRAMES = 60
SIDE = 45
EXACT_ROWS = 500  # the contours of more rows are drawn from merged neighbours
START, END = 1.5, 0.004  # of the strength at which L1 zeroes both weights


@dataclass(frozen=True, eq=False)
class TwoClassTerms:
    """A two-class problem, from which any two terms can be taken."""

    X: Floats
    y: Ints
    names: list[str]
    note: str
    usual: tuple[int, int]


def two_class_terms(terms: Terms) -> TwoClassTerms:
    problem, X, y = terms.problem, terms.X_train, terms.problem.y_train
    if X.shape[1] < 2:
        raise DataError(_("This picture needs two weights. Add a noise column or another feature."))
    note = _("A model of just these two standardised terms, with a free intercept.")
    if problem.classes > 2:
        y, name = (y == problem.majority).astype(np.intp), problem.dataset.classes[problem.majority]
        note = sentences(note, _("It tells {name} from the rest.", name=quoted(name)))
    if len(y) > EXACT_ROWS:
        merged = _("It learns from all {count} training rows; the contours merge close neighbours.")
        note = sentences(note, merged.format(count=f"{len(y):,}"))
    intercept_only = np.log(y.mean() / (1 - y.mean())) * np.eye(1, 1 + X.shape[1])
    # A strong term and one of half its slope stay on a corner for long, and yet leave it.
    slopes = np.abs(loss_pulls(intercept_only, X, y))
    first = int(slopes.argmax())
    distance = np.abs(slopes - slopes[first] / 2)
    distance[first] = np.inf
    return TwoClassTerms(X, y, terms.names, note, (first, int(distance.argmin())))


def geometry(
    binary: TwoClassTerms, first: int, second: int, progress: Progress | None = None
) -> Scene:
    X, y = binary.X[:, [first, second]], binary.y
    names = [binary.names[first], binary.names[second]]
    strengths = zeroing_strength(X, y) * np.geomspace(START, END, FRAMES)
    lasso, ridge = (
        fit_path(X, y, ratio, strengths, progress=stage(progress, index, 2))
        for index, ratio in enumerate((1.0, 0.0))
    )
    on_corner = np.flatnonzero(np.count_nonzero(lasso.weights, axis=1) == 1)
    home = int(on_corner[-1]) if len(on_corner) else FRAMES // 4
    at_home = level_set(lasso.weights[home], 1), level_set(ridge.weights[home], 2)
    limits = _square_around(np.vstack([lasso.weights, ridge.weights, *at_home]))
    grid = np.stack(np.meshgrid(*(np.linspace(*ends, SIDE) for ends in limits)), axis=-1)
    drawn = merged_neighbours(X, y) if len(y) > EXACT_ROWS else (X, y, None)
    heights = profile_loss(grid, *drawn)
    panels = [
        _constraint_chart(lasso, heights, limits, profile_loss(lasso.weights, *drawn), names),
        _constraint_chart(ridge, heights, limits, profile_loss(ridge.weights, *drawn), names),
        _savings(),
        _slopes(lasso, ridge, X, y),
    ]
    axis = Axis(_("Strength λ for two weights"), strengths, strength_labels(strengths), home, 10.0)
    pairs = zip(lasso.weights, ridge.weights, strict=True)
    return Scene(panels, axis, [sentences(_caption(*pair, names), binary.note) for pair in pairs])


def _square_around(points: Floats) -> list[axes.Range]:
    low, high = points.min(axis=0), points.max(axis=0)
    half = 0.62 * float((high - low).max()) or 1.0
    return [(middle - half, middle + half) for middle in ((low + high) / 2).tolist()]


def _constraint_chart(
    path: PenaltyPath, heights: Floats, limits: list[axes.Range], losses: Floats, names: list[str]
) -> Chart:
    power, color = (1, ACCENT) if path.l1_ratio else (2, TEAL)
    title = _("L1, the diamond: {weights}") if power == 1 else _("L2, the circle: {weights}")
    extent, (u, v) = (*limits[0], *limits[1]), path.weights.T
    outline = level_set(path.weights, power)
    levels = np.quantile(heights, np.linspace(0.1, 0.92, 8) ** 2)
    found = [f"w₁ = {number(a, 3)}, w₂ = {number(b, 3)}" for a, b in path.weights.tolist()]
    tip = Tip("", {"λ": path.strengths, "w₁": u, "w₂": v})
    marks: list[Mark] = [
        Contours(heights[None], extent, levels=levels, opacity=0.35),
        Segments([-np.inf, 0], [0, -np.inf], [np.inf, 0], [0, np.inf], color=MUTED, width=1),
        Line(outline[..., 0], outline[..., 1], color=color, fill=0.18),
        Contours(heights[None], extent, levels=losses[:, None], color=INK, width=1.5),
        Line(u, v, color=color, width=1.2, dashed=True, tip=tip),
        Points(u[:, None], v[:, None], color=color, size=12),
    ]
    square: axes.Spec = {"grid": False, "constrain": "domain"}
    figure = axes.figure(
        axes.axis(_("w₁, weight of {name}", name=names[0]), limits[0], **square),
        axes.axis(_("w₂, weight of {name}", name=names[1]), limits[1], scaleanchor="x", **square),
    )
    note = _(
        "Around the shaded shape, the penalty is the same. Along each contour, the loss is. The "
        "fit lies where the two just touch."
    )
    alt = _("The contours of the loss over two weights, and the shape that one of them touches.")
    titles = [title.format(weights=each) for each in found]
    return Chart(titles, figure, marks, alt, note=note, span=4, name=f"l{power}")


def _savings() -> TablePanel:
    rows = [
        [f"{w} → {w - 1}", f"{w**2} − {(w - 1) ** 2} = {w**2 - (w - 1) ** 2}", f"{w} − {w - 1} = 1"]
        for w in (3, 2, 1)
    ]
    note = _(
        "L2 saves less and less, so it stops short of zero. L1 saves as much on the last step as "
        "on the first, so it goes all the way."
    )
    title, header = _("What shrinking a weight saves"), [_("weight"), "L2: w²", "L1: |w|"]
    return TablePanel(title, [header, *rows], note=note, span=4, tall=1, name="savings")


def _slopes(lasso: PenaltyPath, ridge: PenaltyPath, X: Floats, y: Ints) -> TablePanel:
    rows: list[list[Words]] = [["", _("weight"), _("loss slope"), _("penalty slope")]]
    for name, path in (("L1", lasso), ("L2", ridge)):
        of_loss = np.abs(loss_pulls(path.coefficients, X, y)).T
        for index, weights, slopes in zip("₁₂", path.weights.T, of_loss, strict=True):
            of_penalty = [*map(fixed, path.strengths * (1 if path.l1_ratio else np.abs(weights)))]
            for frame in np.flatnonzero(weights == 0) if path.l1_ratio else ():
                of_penalty[frame] = _("up to {slope}", slope=of_penalty[frame])
            sizes = [number(each, 3) for each in weights]
            rows.append([f"{name}, w{index}", sizes, [*map(fixed, slopes)], of_penalty])
    title = _("The slopes balance at this λ")
    note = _("The slope of L1 is λ. That of L2 is λ·|w|, which is nothing at zero.")
    return TablePanel(title, rows, note=note, span=4, tall=1, name="slopes")


def _caption(lasso: Floats, ridge: Floats, names: list[str]) -> str:
    zeros = np.flatnonzero(lasso == 0)
    if len(zeros) == 2:
        return _("The diamond has shrunk to a point: L1 holds both weights at zero.")
    if not len(zeros):
        return _("The contour touches a side of the diamond, so L1 keeps both weights.")
    return _(
        "The contour touches a corner of the diamond, so L1 gives {name} exactly 0. The circle has "
        "no corners: L2 gives it {weight}.",
        name=quoted(names[zeros[0]]),
        weight=number(ridge[zeros[0]], 3),
    )
