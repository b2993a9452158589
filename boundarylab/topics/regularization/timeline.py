"""The main scene: the boundary, the weights and the loss, strength by strength."""

from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.figures import axes, linear
from boundarylab.figures.marks import RING, Line, Mark, Points, Text, Tip
from boundarylab.figures.palette import TEST, TRAINING
from boundarylab.figures.plane import Plane, class_keys
from boundarylab.figures.scene import Axis, Chart, Key, Panel, Scene, Score, Words, named
from boundarylab.figures.scores import accuracy_scores, baseline_score
from boundarylab.locale import _
from boundarylab.locale.formats import number
from engine.arrays import Floats
from engine.linear import predictions
from engine.validation import ValidationCurve

from . import narration, weights
from .paths import Terms, ValidatedPath

BARS, PROJECTED_BARS = 27, 17  # as many as fit a tall panel


def timeline(fits: tuple[ValidatedPath, ...], plane: Plane, projected: bool = False) -> Scene:
    bars = PROJECTED_BARS if projected else BARS
    first = fits[0]
    problem, strengths = first.terms.problem, first.path.strengths
    axis = Axis(_("Penalty strength λ"), strengths, strength_labels(strengths), first.home, 8.0)
    scale = weights.shared_range(fits)
    if len(fits) > 1:
        panels = [panel for fit in fits for panel in _row(fit, plane, scale, bars // 3)]
        scores = [*map(_named_accuracy, fits), baseline_score(problem)]
        return Scene(panels, axis, narration.comparisons(*fits), scores + _noise_scores(fits))
    title = _("{penalty} paths of the weights", penalty=first.name)
    panels = named(
        map=probability_map(first.terms, plane, first.path.coefficients, span=5),
        paths=weights.paths(title, first, scale, span=4, tall=1),
        weights=weights.bars(first, scale, bars, span=3),
        loss=_losses(_("Loss"), _("cross-validated"), first, span=4, tall=1),
    )
    scores = accuracy_scores(problem, first.on_scored[1], first.on_training[1])
    return Scene(panels, axis, narration.captions(first), scores + _noise_scores(fits))


def strength_labels(strengths: Floats) -> list[str]:
    return [f"λ = {number(strength, 3)}" for strength in strengths.tolist()]


def probability_map(terms: Terms, plane: Plane, coefficients: Floats, **panel: Any) -> Chart:
    predicted = predictions(coefficients, terms.of(plane.rows))
    real = coefficients[..., : 1 + terms.real]  # a slice holds the noise columns at 0, their mean
    under = [linear.linear_map(plane, terms.prepared.design, real, predicted)]
    return plane.chart(plane.title, under, predicted, **panel)


def _row(fit: ValidatedPath, plane: Plane, scale: axes.Range, bars: int) -> list[Panel]:
    small: dict[str, Any] = {"span": 3, "tall": 1}
    name, classes = fit.name, plane.problem.dataset.classes
    legend = class_keys(classes) if len("".join(classes)) <= 12 else []  # else hover names them
    chart = probability_map(fit.terms, plane, fit.path.coefficients, legend=legend, **small)
    marks = [chart.marks[0], plane.dots(size=5)]  # too small for rings around the mistakes
    return named(
        map=replace(chart, title=f"{name}: {plane.title}", marks=marks, note=""),
        paths=weights.paths(_("{penalty} paths", penalty=name), fit, scale, **small),
        weights=weights.bars(fit, scale, bars, **small),
        loss=_losses(_("{penalty} loss", penalty=name), _("held out"), fit, **small),
    )


def _losses(title: str, held_out: str, fit: ValidatedPath, **panel: Any) -> Chart:
    strengths, validation = fit.path.strengths, fit.validation
    curves = {_("training"): (fit.on_training[0], TRAINING)}
    marks: list[Mark] = [weights.strength_marker(strengths)]
    if validation:
        curves[held_out] = validation.mean, TEST
    for name, (loss, color) in curves.items():
        tip = Tip(name, {"λ": strengths, _("log loss"): loss})
        marks.append(Line(strengths, loss, color=color, tip=tip))
        marks.append(Points(strengths[:, None], loss[:, None], color=color, size=7))
    if validation:
        marks += _spread_and_choices(validation, strengths)
    # Overfitting can send the loss far up, which would flatten the part that matters.
    highest = 1.3 * max(loss[0] for loss, _color in curves.values())
    figure = axes.figure(
        weights.strength_axis(strengths), axes.axis(_("log loss"), (0, axes.round_up(highest)))
    )
    legend = [Key(name, color) for name, (_loss, color) in curves.items()]
    alt = _("Training and cross-validated log loss against λ, with the best λ marked.")
    return Chart(title, figure, marks, alt, legend=legend, scrub=strengths, **panel)


def _spread_and_choices(validation: ValidationCurve, strengths: Floats) -> list[Mark]:
    mean, error = validation.mean, validation.standard_error
    around = np.append(strengths, strengths[::-1]), np.append(mean + error, (mean - error)[::-1])
    marks: list[Mark] = [Line(*around, color=TEST, width=0, fill=0.14)]
    chosen = {validation.one_standard_error: (_("1 SE"), -30), validation.best: (_("best"), -16)}
    for frame, (name, rise) in chosen.items():
        at = strengths[frame], mean[frame]
        marks.append(Points(*at, color=TEST, hollow=RING, size=12))
        align: Any = "left" if frame < 8 else "right" if frame > len(mean) - 8 else "center"
        marks.append(Text(*at, name, dy=rise, align=align, color=TEST, bold=True))
    return marks


def _named_accuracy(fit: ValidatedPath) -> Score:
    score = accuracy_scores(fit.terms.problem, fit.on_scored[1], fit.on_training[1])[0]
    return Score(f"{fit.name} {score.label}", score.value, score.detail)


def _noise_scores(fits: tuple[ValidatedPath, ...]) -> list[Score]:
    if not (columns := fits[0].terms.noise.shape[1]):
        return []
    first, *others = ([str(count) for count in fit.noise_kept.tolist()] for fit in fits)
    detail: Words = _("of {columns}", columns=columns)
    if others:
        detail = [_("of {columns}; L2 keeps {count}", columns=columns, count=n) for n in others[0]]
    return [Score(_("noise columns that {penalty} keeps", penalty=fits[0].name), first, detail)]
