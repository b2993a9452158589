"""What every page with a logistic model draws: its probability map and the names of its terms."""

from dataclasses import replace

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.locale import _
from engine.arrays import Floats, Ints
from engine.linear import predictions, scores
from engine.prepare import MISSING, Design, Term

from .maps import neighbour_regions, score_regions
from .marks import Contours, Mark, Regions
from .plane import Plane

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MAP_VALUES = 400_000  # in all frames of one map
BLENDED_SIDE = 121
BLOCK_CELLS = 1 << 21
TERMS_IN_SIGHT = 10  # a longer table scrolls


def term_names(dataset: Dataset, design: Design) -> list[str]:
    return [_term_name(dataset, term) for term in design.terms]


def _term_name(dataset: Dataset, term: Term) -> str:
    names = [dataset.features[j].name for j in term.columns]
    if term.kind == "number":
        powers = (str(power).translate(SUPERSCRIPTS) * (power > 1) for power in term.powers)
        return "·".join(name + power for name, power in zip(names, powers, strict=True))
    if term.kind == "pooled":
        return _("{column}: {count} rare", column=names[0], count=len(term.codes))
    return f"{names[0]}: {category_name(dataset, term.columns[0], term.codes[0])}"


def category_name(dataset: Dataset, column: int, code: int) -> str:
    return _("(missing)") if code == MISSING else (dataset.features[column].categories or ())[code]


def by_influence(coefficients: Floats, X: Floats) -> list[int]:
    """Places in one output's coefficients: the intercept, then by |weight| × its term's spread."""
    influence = np.abs(coefficients[1:]) * X.std(axis=0)
    return [0, *(1 + np.argsort(-influence, kind="stable")).tolist()]


def selection_note(shown: int, terms: int) -> str:
    text = _("The {count} most influential of {total}.", count=shown, total=terms)
    return text if shown < terms else ""


def order_note(terms: int, most: int) -> str:
    """For a table that lists `most` terms at most."""
    if terms > most:
        text = _("The {count} most influential of {total} terms: scroll for more.")
        return text.format(count=most, total=f"{terms:,}")
    if terms > TERMS_IN_SIGHT:
        return _("The most influential come first: scroll for all {total} terms.", total=terms)
    return _("The most influential come first.") if terms > 1 else ""


def linear_map(
    plane: Plane, design: Design, coefficients: Floats, predicted: Ints | None = None
) -> Regions:
    """The map's colours, for coefficients (..., outputs, 1 + width)."""
    if not plane.shows_neighbours:
        return linear_regions(plane, design, coefficients)
    if predicted is None:
        predicted = drawn_predictions(plane, design, coefficients)
    return neighbour_regions(plane, predicted)


def linear_regions(plane: Plane, design: Design, coefficients: Floats) -> Regions:
    """The model on the plane, for coefficients (..., outputs, 1 + width)."""
    if design.degree == 1 or plane.has_categories:
        return score_regions(plane, score_layers(plane, design, coefficients))
    # degree + 1 samples a side fix a polynomial completely, and the player blends them.
    side = design.degree + 1
    few, many = (np.vander(np.linspace(-1, 1, count), side) for count in (side, BLENDED_SIDE))
    regions = score_regions(plane, _scores_on_grid(plane, design, coefficients, side))
    return replace(regions, blend=many @ np.linalg.inv(few))


def score_layers(plane: Plane, design: Design, coefficients: Floats) -> Floats:
    """Scores over the map, (..., outputs, y, x), for lines to be traced on."""
    # The player blends linearly between grid points, so four corners give a flat model exactly.
    side = 2
    if design.degree > 1 or plane.has_categories:
        side = int(np.clip((MAP_VALUES / coefficients[..., 0].size) ** 0.5, 9, 49))
    return _scores_on_grid(plane, design, coefficients, side)


def _scores_on_grid(plane: Plane, design: Design, coefficients: Floats, side: int) -> Floats:
    grid = plane.grid(side)
    blocks = np.array_split(grid, 1 + len(grid) * design.width // BLOCK_CELLS)
    layers = np.concatenate([scores(coefficients, design.transform(b)) for b in blocks], axis=-2)
    return layers.swapaxes(-1, -2).reshape(*coefficients.shape[:-1], side, side)


def own_boundaries(
    plane: Plane, design: Design, coefficients: Floats, multiclass: str
) -> list[Mark]:
    """For three classes or more, the line along which each class's own probability is ½.

    Under softmax that line is curved, so the straight lines where two classes tie are drawn
    instead, in full, although only their parts between the two leaders are borders.
    """
    classes, zero = coefficients.shape[-2], np.zeros(1)
    if classes == 1 or plane.shows_neighbours:
        return []
    layers = score_layers(plane, design, coefficients)
    if multiclass == "ovr":
        return [
            Contours(layers[..., [k], :, :], plane.extent, levels=zero, color=k, width=1.5)
            for k in range(min(classes, 10))
        ]
    pairs = [(j, k) for k in range(classes) for j in range(k)] if classes <= 4 else []
    ties = (layers[..., [j], :, :] - layers[..., [k], :, :] for j, k in pairs)
    return [Contours(tie, plane.extent, levels=zero, opacity=0.7) for tie in ties]


def drawn_predictions(plane: Plane, design: Design, coefficients: Floats) -> Ints:
    return predictions(coefficients, design.transform(plane.X))
