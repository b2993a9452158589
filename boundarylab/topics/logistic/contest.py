"""Beat the optimiser: the visitor drags or types a model, and its loss stands beside the best."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from boundarylab.datasets.problem import Prepared
from boundarylab.figures import linear, maps
from boundarylab.figures.marks import Contours, Line, Mark
from boundarylab.figures.palette import MUTED, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Handle, Key, Scene, Score
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, percent, sentences
from boundarylab.views.blocks import Blocks
from boundarylab.views.context import Context
from boundarylab.views.work import Change, assign
from engine.arrays import Floats, Progress
from engine.linear import LogisticFit, fit_logistic, logit, loss_and_errors, scores

from .curve import SCurve
from .s_curve import curve_chart
from .settings import REVEAL
from .starting_weights import starting_from, weight_boxes, weight_texts
from .training import Hyperparameters

LEVELS = (0.9, 0.75, 0.99, 0.6, 0.9999, 0.52)  # the third handle marks the first that is in view
INSET = 0.06  # of the map; handles stay this far from its edges, and from each other


@dataclass(frozen=True, eq=False)
class Guess:
    """Handles are worked out on the map as a unit square, or on one feature's axis as 0 to 1."""

    prepared: Prepared
    settings: Hyperparameters
    plane: Plane

    @cached_property
    def coefficients(self) -> Floats:
        return self.settings.starting_coefficients(self.prepared)

    @property
    def can_drag(self) -> bool:
        is_flat = self.prepared.design.degree == 1 and not self.plane.has_categories
        return is_flat and self.plane.problem.classes == 2

    @cached_property
    def box(self) -> tuple[Floats, Floats]:
        """The map's lowest corner and its size, for each of its features."""
        ends = np.reshape(self.plane.extent, (2, 2))[: len(self.plane.columns)]
        return ends[:, 0], ends[:, 1] - ends[:, 0]

    def score(self, coefficients: Floats, places: Floats) -> Floats:
        rows = np.tile(self.plane.reference, (len(places), 1))
        rows[:, self.plane.columns] = self.box[0] + places * self.box[1]
        return scores(coefficients, self.prepared.design.transform(rows))[:, 0]

    @cached_property
    def handle_places(self) -> tuple[Floats, float, Floats]:
        """Places on the boundary and then one off it; the probability there; the score's slopes."""
        count = len(self.plane.columns)
        centre = np.full(count, 0.5)
        here, *steps = self.score(self.coefficients, np.vstack([centre, centre + np.eye(count)]))
        slopes = np.array(steps) - here
        if np.linalg.norm(slopes) < 1e-9:  # no boundary yet, so the first drag makes one
            here, slopes = 0.0, 8 * np.eye(count)[0]
        per_score = slopes / (slopes @ slopes)
        foot = centre - here * per_score
        places = [foot.clip(INSET, 1 - INSET)]
        if count == 2:
            along = np.array([-slopes[1], slopes[0]]) / np.linalg.norm(slopes)
            line = foot + np.linspace(-0.7, 0.7, 141)[:, None] * along
            seen = line[(np.abs(line - 0.5) <= 0.5 - INSET).all(axis=1)]
            if len(seen) < 15:  # off the map, so the handles wait in its middle
                seen = centre + np.linspace(-0.4, 0.4, 15)[:, None] * along
            places = [seen[len(seen) // 7], seen[-1 - len(seen) // 7]]
        middle = np.mean(places, axis=0)
        for level in (*LEVELS, *(1 - np.array(LEVELS))):
            off_line = middle + logit(np.array(level)) * per_score
            if np.abs(off_line - 0.5).max() <= 0.48 and np.linalg.norm(off_line - middle) >= INSET:
                return np.array([*places, off_line]), level, slopes
        off_line = middle + 0.2 * slopes / np.linalg.norm(slopes)
        return np.array([*places, off_line.clip(0.02, 0.98)]), LEVELS[0], slopes

    def handles(self) -> list[Handle]:
        places, level, _slopes = self.handle_places
        *ends, off_line = (self.box[0] + places * self.box[1]).tolist()
        label = percent(level, 2 if abs(level - 0.5) > 0.495 else 0)
        if len(off_line) == 1:
            return [Handle(ends[0][0], 0.5, percent(0.5, 0)), Handle(off_line[0], level, label)]
        (x, y), (x1, y1) = ends
        pivoting = [Handle(x, y, "", (x1, y1)), Handle(x1, y1, "", (x, y))]
        return [*pivoting, Handle(off_line[0], off_line[1], label)]

    def dragged(self, panel: str, handle: int, *to: float) -> Change:
        """A handle on the boundary moves it at the same steepness, which the last one sets."""
        (corner, size), (places, level, slopes) = self.box, self.handle_places
        if not (self.can_drag and 0 <= handle < len(places) and to and np.isfinite(to).all()):
            return assign()
        places = places.copy()
        places[handle] = ((to[: len(size)] - corner) / size).clip(0, 1)
        normal = slopes / np.linalg.norm(slopes)
        if len(size) == 2 and (length := np.linalg.norm(along := places[1] - places[0])):
            normal = np.array([along[1], -along[0]]) / length
        steepness = np.linalg.norm(slopes)
        if handle == len(size):
            distance = (places[-1] - places[0]) @ normal
            steepness = logit(np.array(level)) / np.copysign(max(abs(distance), 0.005), distance)
        design = self.prepared.design
        own = design.coefficients_in_own_units(self.coefficients)
        mapped = [1 + design.numbers.index(j) for j in self.plane.columns]
        own[0, mapped] = steepness * normal / size
        own[0, 0] -= self.score(design.coefficients_from_own_units(own), places[:1])[0]
        return starting_from(weight_texts(own, self.prepared))


def contest(prepared: Prepared, settings: Hyperparameters, plane: Plane, ctx: Context) -> Blocks:
    yield from weight_boxes(prepared, settings, ctx)
    # Only a slice shows the boundary as a line.
    sliced = ctx.remember(Plane, plane.problem, plane.columns, True, slot="slice")
    guess = ctx.remember(Guess, prepared, settings, sliced)
    best = ctx.remember(_optimum, prepared, settings.l1, settings.l2, settings.multiclass)
    reveal = ctx.control(REVEAL)
    yield ctx.show(ctx.remember(_scene, guess, best, reveal.value), "contest", guess.dragged)
    yield reveal


def _optimum(
    prepared: Prepared, l1: float, l2: float, multiclass: str, progress: Progress | None = None
) -> LogisticFit:
    X, y, classes = prepared.X_train, prepared.problem.y_train, prepared.problem.classes
    fit = partial(fit_logistic, multiclass=multiclass, classes=classes, progress=progress)
    return fit(X, y, l1=l1, l2=l2)


def _scene(guess: Guess, best: LogisticFit, reveal: bool) -> Scene:
    problem, settings = guess.prepared.problem, guess.settings
    both = np.stack([guess.coefficients, best.coefficients])
    losses, wrong = loss_and_errors(both, guess.prepared.X_train, problem.y_train, best.multiclass)
    weights = both[..., 1:]
    losses += (settings.l1 * np.abs(weights) + settings.l2 / 2 * weights**2).sum(axis=(1, 2))
    labels = _("your training loss"), _("the optimiser's")
    shown = [
        Score(label, fixed(loss, 4), _("{wrong} wrong of {rows}", wrong=n, rows=len(problem.train)))
        for label, loss, n in zip(labels, losses, wrong, strict=True)
    ]
    gap = round(losses[0], 4) - round(losses[1], 4)
    lower = _("Your loss is lower, as the optimiser minimises each class's own loss instead.")
    steeper = _("Some rows can be separated, so steeper weights always do a little better.")
    fewer = _("You get fewer rows wrong: the optimiser minimises the loss, not that count.")
    caption = sentences(
        _("Your loss is {gap} above the optimiser's.", gap=fixed(gap, 4)) if gap > 0 else "",
        _("You have matched the optimiser, to four decimal places.") if gap == 0 else "",
        lower if gap < 0 and best.multiclass == "ovr" else "",
        steeper if best.separation else "",
        fewer if wrong[0] < wrong[1] else "",
        _("The loss here includes the penalty.") if settings.l1 or settings.l2 else "",
    )
    return Scene([_chart(guess, both, reveal)], caption=caption, scores=shown)


def _chart(guess: Guess, both: Floats, reveal: bool) -> Chart:
    plane, design, multiclass = guess.plane, guess.prepared.design, guess.settings.multiclass
    over: list[Mark] = []
    if len(plane.columns) == 1:
        curve = SCurve(plane.problem, plane.columns[0])
        log_odds = curve.log_odds(guess.prepared, both, multiclass)
        chart = curve_chart(curve, log_odds[:, :1])
        for values in curve.on_scale(log_odds[:, 1]) if reveal else ():
            over.append(Line(curve.along, values, color=TEAL, width=3))
        hint = _("Drag one handle to move the curve, and the other to make it steeper.")
    else:
        under: list[Mark] = [linear.linear_regions(plane, design, both[0])]
        chart = plane.chart("", under, linear.drawn_predictions(plane, design, both[0]))
        if guess.can_drag:
            layers, level = (
                linear.score_layers(plane, design, both[0]),
                np.array([guess.handle_places[1]]),
            )
            over.append(Contours(layers, plane.extent, levels=logit(level), color=MUTED))
        if reveal:
            over.append(maps.outline(linear.linear_regions(plane, design, both[1]), TEAL, 3))
        hint = _("Drag two handles to move the boundary, and the third to make it steeper.")
    note = chart.note
    if not guess.can_drag:
        hint = ""
        note = _("Dragging needs two classes, degree 1 and numbers on the axes. Type the weights.")
    legend = [*chart.legend, *[Key(_("the optimiser's"), TEAL)] * reveal]
    chart = replace(
        chart,
        title=_("Your starting weights"),
        note=note,
        hint=hint,
        marks=[*chart.marks, *over],
        legend=legend,
    )
    return replace(
        chart, handles=guess.handles() if guess.can_drag else (), span=12, name="contest"
    )
