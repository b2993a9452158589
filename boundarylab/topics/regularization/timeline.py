"""The main scene: the boundary, the weights and the loss, strength by strength."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.linear import predictions

from ...figures import axes, linear
from ...figures.marks import HOLLOW, Line, Mark, Points, Text
from ...figures.palette import CIRCLE, TEST, TRAINING
from ...figures.plane import Plane
from ...figures.scene import Axis, Chart, Key, Panel, Scene, Score
from ...figures.scores import accuracy_scores, baseline_score
from ...wording import number
from . import narration, weights
from .study import Study, Terms

BARS, BARS_SIDE_BY_SIDE = 27, 11


def timeline(studies: tuple[Study, ...], plane: Plane) -> Scene:
    first = studies[0]
    problem, strengths = first.terms.problem, first.path.strengths
    axis = Axis("Penalty strength λ", strengths, strength_labels(strengths), first.home, 8.0)
    if len(studies) > 1:
        panels = [panel for study in studies for panel in _row(study, plane)]
        scores = [*map(_named_accuracy, studies), baseline_score(problem)]
        return Scene(panels, axis, narration.comparisons(*studies), scores + _noise_scores(studies))
    panels = [
        probability_map("Probability map", first.terms, plane, first.path.coefficients, span=5),
        weights.paths(f"{first.name} paths of the weights", first, span=4, tall=1),
        weights.bars(first, BARS, span=3),
        _losses("Loss", first, span=4, tall=1),
    ]
    scores = accuracy_scores(problem, first.on_judged[1], first.on_training[1])
    return Scene(panels, axis, narration.captions(first), scores + _noise_scores(studies))


def strength_labels(strengths: Floats) -> list[str]:
    return [f"λ = {number(strength, 3)}" for strength in strengths.tolist()]


def probability_map(
    title: str | Sequence[str], terms: Terms, plane: Plane, coefficients: Floats, **panel: Any
) -> Chart:
    """The noise columns are held at 0, their mean."""
    without_noise = coefficients[..., : 1 + terms.real]
    layers = linear.score_layers(plane, terms.prepared.design, without_noise)
    predicted = predictions(coefficients, terms.of(plane.rows))
    note = plane.note
    if (used := len(terms.problem.train)) < terms.sampled_from:
        sample = f"{used:,} of {terms.sampled_from:,} training rows"
        note = note.replace("all training rows", sample)
    if terms.noise.size:
        note += " The map holds the noise at 0."
    under = [linear.probability_map(plane, layers)]
    return plane.chart(title, under, predicted, **{"note": note.strip()} | panel)


def _row(study: Study, plane: Plane) -> list[Panel]:
    small: dict[str, Any] = {"span": 3, "tall": 1}
    dots = plane.dots(size=5)
    coefficients, name = study.path.coefficients, study.name
    chart = probability_map(f"{name} map", study.terms, plane, coefficients, dots=dots, **small)
    sliced = len(plane.problem.dataset.features) > 2 or study.terms.noise.size
    title = f"{chart.title}{', a slice' if sliced else ''}"
    return [
        Chart(title, chart.figure, chart.marks[:2], chart.alt, **small),
        weights.paths(f"{name} paths", study, **small),
        weights.bars(study, BARS_SIDE_BY_SIDE, **small),
        _losses(name, study, **small),
    ]


def _losses(title: str, study: Study, **panel: Any) -> Chart:
    strengths, validation = study.path.strengths, study.validation
    curves = {"training": (study.on_training[0], TRAINING)}
    marks: list[Mark] = [weights.strength_marker(strengths)]
    if validation:
        mean, error = validation.mean, validation.standard_error
        curves["cross-validated"] = (mean, TEST)
        around = (
            np.append(strengths, strengths[::-1]),
            np.append(mean + error, (mean - error)[::-1]),
        )
        best, simplest = validation.best, validation.one_standard_error
        named: dict[str, Any] = {"color": TEST, "size": 11, "bold": True}
        marks += [
            Line(*around, color=TEST, width=0, fill=0.14),
            Text(strengths[best], mean[best], "best", dy=-13, align="right", dx=8, **named),
        ]
        if simplest != best:
            marks.append(Text(strengths[simplest], mean[simplest], "1 SE", dy=-27, **named))
    for loss, color in curves.values():
        marks.append(Line(strengths, loss, color=color))
    if validation:
        chosen = [simplest, best]
        marks.append(Points(strengths[chosen], mean[chosen], color=TEST, hollow=HOLLOW, size=9))
    for loss, color in curves.values():
        marks.append(Points(strengths[:, None], loss[:, None], color=color, shape=CIRCLE, size=7))
    # Overfitting can send the loss far up, which would flatten the part that matters.
    at_start = max(loss[0] for loss, _ in curves.values())
    highest = min(max(loss.max() for loss, _ in curves.values()), 1.35 * study.on_training[0][0])
    figure = axes.figure(
        weights.strength_axis(strengths),
        axes.axis("log loss", (0, axes.round_up(1.05 * max(highest, at_start)))),
    )
    legend = [Key(name, color) for name, (_, color) in curves.items()]
    alt = "Training and cross-validated log loss against λ, with the best λ marked."
    return Chart(title, figure, marks, alt, legend=legend, **panel)


def _named_accuracy(study: Study) -> Score:
    score = accuracy_scores(study.terms.problem, study.on_judged[1], study.on_training[1])[0]
    return Score(f"{study.name} {score.label}", score.value, score.detail)


def _noise_scores(studies: tuple[Study, ...]) -> list[Score]:
    if not (columns := studies[0].terms.noise.shape[1]):
        return []
    kept = zip(*(study.noise_kept.tolist() for study in studies), strict=True)
    values = [" : ".join(map(str, counts)) for counts in kept]
    who = " : ".join(study.name for study in studies)
    return [Score("noise columns kept", values, f"of {columns}, by {who}")]
