"""One model's map in each round, with the rows that the round holds out."""

from dataclasses import replace

import numpy as np

from boundarylab.figures import axes, linear
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.marks import Boxes, Mark, Regions
from boundarylab.figures.palette import BAD
from boundarylab.figures.plane import Plane, class_keys
from boundarylab.figures.scene import Figure, Panel, Table
from boundarylab.figures.tree_map import tree_regions
from boundarylab.locale.formats import shorten
from engine.trees import Forest, Tree

from .trials import Trial
from .verdict import NAMES

DOT = 5  # pixels


def model_map(name: str, trial: Trial, plane: Plane) -> Panel:
    if not trial.fits:
        return Table(NAMES[name], [[f"Left out. {trial.excuse}"]], header=False, span=3, tall=1)
    held_out = np.array([np.isin(plane.rows, fit.problem.test, kind="table") for fit in trial.fits])
    fitted_on = ~held_out & ~plane.is_test
    wrong = np.array([fit.decide(fit.predict_proba(plane.X)) != plane.y for fit in trial.fits])
    chart = plane.chart(
        NAMES[name] if name == "forest" else [f"{NAMES[name]}: {f.chosen}" for f in trial.fits],
        _regions(trial, plane),
        over=[plane.rings(held_out & wrong, color=BAD, size=DOT + 6, glide=False)],
        dots=plane.dots(hollow=held_out, opacity=held_out | fitted_on, size=DOT, glide=False),
        note=_small_print(plane)[name],
        legend=class_keys(plane.problem.dataset.classes) if name == "forest" else (),
        span=3,
        tall=1,
    )
    return replace(chart, figure=_without_titles(chart.figure))


def _small_print(plane: Plane) -> dict[str, str]:
    """The maps are small, so what holds for all four is said once, a part under each."""
    dataset = plane.problem.dataset
    across, up = [*(dataset.names[j] for j in plane.columns), dataset.target][:2]
    is_slice = len(dataset.features) > len(plane.columns)
    return {
        "plain": f"{shorten(across, 18)} across, {shorten(up, 16)} up",
        "lifted": "Hollow: held out. Ringed: wrong too.",
        "tree": f"Maps are slices through {len(dataset.features):,} features."
        if is_slice
        else "Each map shows the whole model.",
        "forest": f"{len(plane.rows):,} of {len(dataset.y):,} rows are drawn.",
    }


def _without_titles(figure: Figure) -> Figure:
    across, up = (figure["layout"][side] | {"title": {"text": ""}} for side in ("xaxis", "yaxis"))
    return axes.figure(across, up, figure["data"])


def _regions(trial: Trial, plane: Plane) -> list[Mark]:
    """What lies under the rows: rectangles that each last one frame, or a field for each frame."""
    marks: list[Mark] = []
    fields: list[Regions] = []
    for frame, fit in enumerate(trial.fits):
        if isinstance(fit.model, Tree):
            marks += [
                replace(boxes, start=frame, end=frame + 1)
                for boxes in tree_regions(fit.model, plane)
                if isinstance(boxes, Boxes)
            ]
        elif isinstance(fit.model, Forest):
            fields.append(vote_map(fit.model, plane))
        elif fit.model and fit.design:
            layers = linear.score_layers(plane, fit.design, fit.model.coefficients)
            fields.append(linear.probability_map(plane, layers))
    if fields:
        marks.append(replace(fields[0], layers=np.stack([f.layers for f in fields]), glide=False))
    return marks
