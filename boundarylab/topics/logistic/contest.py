"""Beat the optimiser: the visitor drags or types a model, and its loss stands beside the best."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundarylab.datasets.problem import Prepared
from boundarylab.figures import linear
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
from engine.linear import LogisticFit, fit_logistic, loss_and_errors, scores

from .curve import Curve, logit
from .own_start import spelt, starting_from, weight_boxes
from .s_curve import curve_chart
from .settings import REVEAL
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
    def frame(self) -> tuple[Floats, Floats]:
        """The map's lowest corner and its size, for each of its features."""
        ends = np.reshape(self.plane.extent, (2, 2))[: len(self.plane.columns)]
        return ends[:, 0], ends[:, 1] - ends[:, 0]

    def score(self, coefficients: Floats, places: Floats) -> Floats:
        rows = np.tile(self.plane.reference, (len(places), 1))
        rows[:, self.plane.columns] = self.frame[0] + places * self.frame[1]
        return scores(coefficients, self.prepared.design.transform(rows))[:, 0]

    @cached_property
    def knobs(self) -> tuple[Floats, float, Floats]:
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
            sure = middle + logit(np.array(level)) * per_score
            if np.abs(sure - 0.5).max() <= 0.48 and np.linalg.norm(sure - middle) >= INSET:
                return np.array([*places, sure]), level, slopes
        sure = middle + 0.2 * slopes / np.linalg.norm(slopes)
        return np.array([*places, sure.clip(0.02, 0.98)]), LEVELS[0], slopes

    def handles(self) -> list[Handle]:
        places, level, _slopes = self.knobs
        *ends, sure = (self.frame[0] + places * self.frame[1]).tolist()
        label = percent(level, 2 if abs(level - 0.5) > 0.495 else 0)
        if len(sure) == 1:
            return [Handle(ends[0][0], 0.5, percent(0.5, 0)), Handle(sure[0], level, label)]
        (x, y), (x1, y1) = ends
        return [
            Handle(x, y, "", (x1, y1)),
            Handle(x1, y1, "", (x, y)),
            Handle(sure[0], sure[1], label),
        ]

    def dragged(self, panel: str, handle: int, *to: float) -> Change:
        """A handle on the boundary moves it at the same steepness, which the last one sets."""
        (corner, size), (places, level, slopes) = self.frame, self.knobs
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
        own[0, [1 + design.numbers.index(j) for j in self.plane.columns]] = (
            steepness * normal / size
        )
        own[0, 0] -= self.score(design.coefficients_from_own_units(own), places[:1])[0]
        return starting_from(spelt(own, self.prepared))


def contest(prepared: Prepared, settings: Hyperparameters, plane: Plane, ctx: Context) -> Blocks:
    yield from weight_boxes(prepared, settings, ctx)
    guess = ctx.remember(Guess, prepared, settings, ctx.remember(_as_slice, plane))
    best = ctx.remember(_optimum, prepared, settings.l1, settings.l2, settings.multiclass)
    reveal = ctx.control(REVEAL)
    yield ctx.show(ctx.remember(_scene, guess, best, reveal.value), "contest", guess.dragged)
    yield reveal


def _as_slice(plane: Plane) -> Plane:
    """Only a slice shows the boundary as a line."""
    return replace(plane, is_slice=True)


def _optimum(
    prepared: Prepared, l1: float, l2: float, multiclass: str, progress: Progress | None = None
) -> LogisticFit:
    X, y, classes = prepared.X_train, prepared.problem.y_train, prepared.problem.classes
    return fit_logistic(
        X, y, l1=l1, l2=l2, multiclass=multiclass, classes=classes, progress=progress
    )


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
    said = []
    if gap > 0:
        said = [_("Your loss is {gap} above the optimiser's.", gap=fixed(gap, 4))]
    elif not gap:
        said = [_("You have matched the optimiser, to four decimal places.")]
    elif best.multiclass == "ovr":
        said = [_("Your loss is lower, as the optimiser minimises each class's own loss instead.")]
    if best.separation:
        said.append(_("Some rows can be separated, so steeper weights always do a little better."))
    if wrong[0] < wrong[1]:
        said.append(
            _("You get fewer rows wrong: the optimiser minimises the loss, not that count.")
        )
    if settings.l1 or settings.l2:
        said.append(_("The loss here includes the penalty."))
    return Scene([_chart(guess, both, reveal)], caption=sentences(*said), scores=shown)


def _chart(guess: Guess, both: Floats, reveal: bool) -> Chart:
    plane, design, multiclass = guess.plane, guess.prepared.design, guess.settings.multiclass
    over: list[Mark] = []
    if len(plane.columns) == 1:
        curve = Curve(plane.problem, plane.columns[0])
        log_odds = curve.log_odds(guess.prepared, both, multiclass)
        chart = curve_chart(curve, log_odds[:, :1])
        for values in curve.on_scale(log_odds[:, 1]) if reveal else ():
            over.append(Line(curve.along, values, color=TEAL, width=3))
        title = _("Drag one handle to move the curve, and the other to make it steeper")
    else:
        under: list[Mark] = [linear.linear_regions(plane, design, both[0])]
        chart = plane.chart("", under, linear.drawn_predictions(plane, design, both[0]))
        if guess.can_drag:
            layers, level = linear.score_layers(plane, design, both[0]), np.array([guess.knobs[1]])
            over.append(Contours(layers, plane.extent, levels=logit(level), color=MUTED))
        if reveal:
            regions = linear.linear_regions(plane, design, both[1])
            over.append(replace(regions, ramp=(0.0,), color=TEAL, width=3))
        title = _("Drag two handles to move the boundary, and the third to make it steeper")
    note = chart.note
    if not guess.can_drag:
        title = _("Your starting weights")
        note = _("Dragging needs two classes, degree 1 and numbers on the axes. Type the weights.")
    return replace(
        chart,
        title=title,
        note=note,
        marks=[*chart.marks, *over],
        legend=[*chart.legend, *[Key(_("the optimiser's"), TEAL)] * reveal],
        handles=guess.handles() if guess.can_drag else (),
        span=12,
        name="contest",
    )
