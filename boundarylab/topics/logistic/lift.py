"""The rows rise into a third dimension, and a flat plane cuts between the classes."""

from dataclasses import dataclass, replace

import numpy as np

from boundarylab.errors import DataError
from boundarylab.figures import maps
from boundarylab.figures.marks import Line, Mark, Points, Segments, Text, Tip
from boundarylab.figures.palette import ACCENT, MUTED
from boundarylab.figures.plane import Plane, class_keys
from boundarylab.figures.scene import Axis, Scene, Score, Space
from boundarylab.figures.scores import baseline_score
from boundarylab.locale import _
from boundarylab.locale.formats import listed, percent, sentences, shorten
from engine.arrays import Floats, Ints
from engine.linear import LogisticFit, fit_logistic, scores
from engine.prepare import Design, learn_design
from engine.prepare.lifting import HEIGHTS, plane_in_box, with_height

FORMULAS = {"bowl": "u² + v²", "saddle": "u · v"}
GENTLE_L2 = 1e-4  # keeps the plane's weights finite once it separates the classes
RISE = np.linspace(0, 1, 41)
SIDE = 49


@dataclass(frozen=True, eq=False)
class LiftedFits:
    """Fits on the map's two features alone, standardised to u and v."""

    plane: Plane
    design: Design
    flat: LogisticFit
    lifted: dict[str, LogisticFit]

    def floor(self, X: Floats) -> Floats:
        return self.design.transform(X[:, self.plane.columns])

    def accuracy(self, height: str | None, X: Floats, y: Ints) -> float:
        if height is None:
            return float(np.mean(self.flat.predict(self.floor(X)) == y))
        return float(np.mean(self.lifted[height].predict(with_height(self.floor(X), height)) == y))

    @property
    def best_height(self) -> str:
        problem = self.plane.problem
        return max(HEIGHTS, key=lambda each: self.accuracy(each, problem.X_train, problem.y_train))


def fit_lift(plane: Plane) -> LiftedFits:
    if len(plane.columns) < 2 or plane.has_categories:
        raise DataError(_("This view needs two number features on the map. Try Circles or XOR."))
    problem = plane.problem
    design = learn_design(problem.X_train[:, plane.columns])
    floor = design.transform(problem.X_train[:, plane.columns])

    def fit(X: Floats) -> LogisticFit:
        return fit_logistic(X, problem.y_train, l2=GENTLE_L2, classes=problem.classes)

    lifted = {height: fit(with_height(floor, height)) for height in HEIGHTS}
    return LiftedFits(plane, design, fit(floor), lifted)


def lift_scene(lift: LiftedFits, height: str) -> Scene:
    plane, fit = lift.plane, lift.lifted[height]
    problem = plane.problem
    layers = scores(fit.coefficients, with_height(lift.floor(plane.grid(SIDE)), height))
    shadow = plane.chart(
        _("Seen from above, the cut is a curve"),
        [maps.score_regions(plane, layers.T.reshape(-1, SIDE, SIDE))],
        fit.predict(with_height(lift.floor(plane.X), height)),
        name="shadow",
        span=5,
        note=_("Fitted on these two features and the height, with L2 λ = {l2}.", l2=GENTLE_L2),
    )
    flat, lifted = (
        percent(lift.accuracy(each, problem.X_scored, problem.y_scored)) for each in (None, height)
    )
    on, rows = problem.accuracy_label, problem.scored_rows
    rising = _("Each row rises to the height {height}.", height=FORMULAS[height])
    first = _("On the floor, a straight line gets {flat} of {rows} right.", flat=flat, rows=rows)
    last = _(
        "With the height as a third feature, a flat plane gets {lifted} of {rows} right, against "
        "{flat} for a line on the floor. Drag the picture to turn it.",
        lifted=lifted,
        rows=rows,
        flat=flat,
    )
    labels = [_("lifted {share}", share=percent(share, 0)) for share in RISE]
    scored = [Score(_("plane in 3-D"), lifted, on), Score(_("line in 2-D"), flat, on)]
    captions = [first, *[rising] * (len(RISE) - 2), last]
    axis = Axis(_("Lift"), RISE, labels, seconds=3)
    return Scene([_space(lift, height), shadow], axis, captions, [*scored, baseline_score(problem)])


def _space(lift: LiftedFits, height: str) -> Space:
    plane, dataset = lift.plane, lift.plane.problem.dataset
    points = with_height(lift.floor(plane.X), height)
    low, high = points.min(axis=0, initial=0) - 0.1, points.max(axis=0, initial=0) + 0.1

    def in_cube(corners: Floats) -> tuple[Floats, Floats, Floats]:
        """x, y, and z in each frame."""
        x, y, z = (2 * (corners - low) / (high - low) - 1).T
        return x, y, np.outer(RISE, z + 1) - 1

    x, y, z = in_cube(points)
    across, up = (shorten(dataset.names[j], 24) for j in plane.columns)
    marks: list[Mark] = [
        Line([-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1], z=-1, color=MUTED, width=1, fill=0.08),
        Segments(-1, 1, -1, 1, z=-1, z1=1, color=MUTED, width=1),
        Text([0, -1.2], [-1.2, 0], [f"u: {across}", f"v: {up}"], z=-1, color=MUTED, dy=6),
        Text(-1, 1, FORMULAS[height], z=1, color=MUTED, dy=-10),
        Points(x, y, z=-1, color=plane.y, size=4, opacity=0.25),
    ]
    coefficients = lift.lifted[height].coefficients
    note = _("u and v are the map's features, standardised.")
    if len(coefficients) > 1:
        pair = listed(dataset.classes[:2])
        note = sentences(note, _("The plane shown lies between {classes}.", classes=pair))
    cut = coefficients[0] if len(coefficients) == 1 else coefficients[1] - coefficients[0]
    if len(corners := plane_in_box(cut, low, high)):
        px, py, pz = in_cube(np.vstack([corners, corners[:1]]))
        marks.append(Line(px, py, z=pz, color=ACCENT, width=1.5, fill=0.22, opacity=RISE[:, None]))
    dots = plane.dots()
    numbers = dict(zip(("u", "v", FORMULAS[height]), points.T, strict=True))
    tip = Tip([dataset.classes[code] for code in plane.y.tolist()], numbers)
    marks.append(replace(dots, x=x, y=y, z=z, size=7, tip=tip))
    title = _("Height = {height}", height=FORMULAS[height])
    alt = _("The lifted rows, and the plane between the classes.")
    legend = class_keys(dataset.classes)
    return Space(title, marks, alt, span=7, note=note, legend=legend, name="lift")
