"""The main scene: the boundary, the weights and the loss, strength by strength."""

from typing import Any

import numpy as np

from boundarylab.figures import axes, linear
from boundarylab.figures.marks import RING, Line, Mark, Points, Text
from boundarylab.figures.palette import TEST, TRAINING
from boundarylab.figures.plane import Plane, class_keys
from boundarylab.figures.scene import Axis, Chart, Key, Panel, Scene, Score
from boundarylab.figures.scores import accuracy_scores, baseline_score
from boundarylab.locale.formats import number
from engine.arrays import Floats, Ints
from engine.linear import predictions
from engine.validation import ValidationCurve

from . import narration, weights
from .study import Study, Terms

BARS, PROJECTED_BARS = 27, 19  # as many as fit a tall panel


def timeline(studies: tuple[Study, ...], plane: Plane, projected: bool = False) -> Scene:
    bars = PROJECTED_BARS if projected else BARS
    first = studies[0]
    problem, strengths = first.terms.problem, first.path.strengths
    axis = Axis("Penalty strength λ", strengths, strength_labels(strengths), first.home, 8.0)
    scale = weights.shared_range(studies)
    if len(studies) > 1:
        panels = [panel for study in studies for panel in _row(study, plane, scale, bars // 3)]
        scores = [*map(_named_accuracy, studies), baseline_score(problem)]
        return Scene(panels, axis, narration.comparisons(*studies), scores + _noise_scores(studies))
    panels = [
        probability_map(first.terms, plane, first.path.coefficients, span=5),
        weights.paths(f"{first.name} paths of the weights", first, scale, span=4, tall=1),
        weights.bars(first, scale, bars, span=3),
        _losses("Loss", first, span=4, tall=1),
    ]
    scores = accuracy_scores(problem, first.on_scored[1], first.on_training[1])
    return Scene(panels, axis, narration.captions(first), scores + _noise_scores(studies))


def strength_labels(strengths: Floats) -> list[str]:
    return [f"λ = {number(strength, 3)}" for strength in strengths.tolist()]


def probability_map(terms: Terms, plane: Plane, coefficients: Floats, **panel: Any) -> Chart:
    predicted = predictions(coefficients, terms.of(plane.rows))
    under = [_regions(terms, plane, coefficients, predicted)]
    return plane.chart(plane.title, under, predicted, **panel)


def _regions(terms: Terms, plane: Plane, coefficients: Floats, predicted: Ints) -> Mark:
    """A slice holds the noise columns at 0, their mean."""
    real = coefficients[..., : 1 + terms.real]
    return linear.linear_map(plane, terms.prepared.design, real, predicted)


def _row(study: Study, plane: Plane, scale: axes.Range, bars: int) -> list[Panel]:
    small: dict[str, Any] = {"span": 3, "tall": 1}
    terms, name = study.terms, study.name
    title = f"{name}: {plane.title}"
    predicted = predictions(study.path.coefficients, terms.of(plane.rows))
    under = [_regions(terms, plane, study.path.coefficients, predicted)]
    classes = plane.problem.dataset.classes
    legend = class_keys(classes) if len("".join(classes)) <= 12 else []  # else hover names them
    return [
        plane.chart(title, under, dots=plane.dots(size=5), legend=legend, note="", **small),
        weights.paths(f"{name} paths", study, scale, **small),
        weights.bars(study, scale, bars, **small),
        _losses(f"{name} loss", study, **small),
    ]


def _losses(title: str, study: Study, **panel: Any) -> Chart:
    strengths, validation = study.path.strengths, study.validation
    curves = {"training": (study.on_training[0], TRAINING)}
    marks: list[Mark] = [weights.strength_marker(strengths)]
    if validation:
        curves["cross-validated" if panel["span"] > 3 else "held out"] = (validation.mean, TEST)
    for loss, color in curves.values():
        marks.append(Line(strengths, loss, color=color))
        marks.append(Points(strengths[:, None], loss[:, None], color=color, size=7))
    if validation:
        marks += _spread_and_choices(validation, strengths)
    # Overfitting can send the loss far up, which would flatten the part that matters.
    highest = 1.3 * max(loss[0] for loss, _ in curves.values())
    figure = axes.figure(
        weights.strength_axis(strengths),
        axes.axis("log loss", (0, axes.round_up(highest))),
    )
    legend = [Key(name, color) for name, (_, color) in curves.items()]
    alt = "Training and cross-validated log loss against λ, with the best λ marked."
    return Chart(title, figure, marks, alt, legend=legend, **panel)


def _spread_and_choices(validation: ValidationCurve, strengths: Floats) -> list[Mark]:
    mean, error = validation.mean, validation.standard_error
    around = np.append(strengths, strengths[::-1]), np.append(mean + error, (mean - error)[::-1])
    marks: list[Mark] = [Line(*around, color=TEST, width=0, fill=0.14)]
    named = {validation.one_standard_error: ("1 SE", -30), validation.best: ("best", -16)}
    for frame, (name, rise) in named.items():
        at = strengths[frame], mean[frame]
        marks.append(Points(*at, color=TEST, hollow=RING, size=12))
        align: Any = "left" if frame < 8 else "right" if frame > len(mean) - 8 else "center"
        marks.append(Text(*at, name, dy=rise, align=align, color=TEST, size=11, bold=True))
    return marks


def _named_accuracy(study: Study) -> Score:
    score = accuracy_scores(study.terms.problem, study.on_scored[1], study.on_training[1])[0]
    return Score(f"{study.name} {score.label}", score.value, score.detail)


def _noise_scores(studies: tuple[Study, ...]) -> list[Score]:
    if not (columns := studies[0].terms.noise.shape[1]):
        return []
    first, *others = ([str(count) for count in study.noise_kept.tolist()] for study in studies)
    detail = (
        [f"of {columns}; L2 keeps {count}" for count in others[0]] if others else f"of {columns}"
    )
    return [Score(f"noise columns that {studies[0].name} keeps", first, detail)]
