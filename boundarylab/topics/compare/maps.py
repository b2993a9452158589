"""One model's map in each round, with the rows that the round holds out."""

from dataclasses import replace
from functools import partial

import numpy as np

from boundarylab.figures import axes, maps
from boundarylab.figures.marks import Mark
from boundarylab.figures.palette import BAD
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Panel, TablePanel
from boundarylab.locale import _

from .results import Result

DOT = 5  # pixels


def model_map(result: Result, plane: Plane) -> Panel:
    name, models = _(result.name), result.models
    if not models:
        return TablePanel(name, [[result.refusal]], header=False, tall=1, name=result.name)
    among = partial(np.isin, plane.rows, kind="table")
    held_out = np.array([among(model.problem.test) for model in models])
    fitted_on = np.array([among(model.problem.train) for model in models])
    pairs = zip(models, result.predictions, strict=True)
    wrong = np.array([among(model.problem.test[p.predicted != p.y]) for model, p in pairs])
    if plane.shows_neighbours:
        predicted = np.array([model.predict(plane.X) for model in models])
        under: list[Mark] = [maps.neighbour_regions(plane, predicted)]
    else:
        under = maps.one_a_frame([model.regions(plane) for model in models])
    chart = plane.chart(
        [_("{model}: {choice}", model=name, choice=model.tuning) for model in models],
        under,
        over=[plane.rings(wrong, color=BAD, size=DOT + 6, glide=False)],
        dots=plane.dots(hollow=held_out, opacity=held_out | fitted_on, size=DOT, glide=False),
        note="",
        legend=(),
        name=result.name,
        tall=1,
    )
    layout = chart.figure["layout"]
    across, up = (layout[side] | {"title": {"text": ""}} for side in ("xaxis", "yaxis"))
    return replace(chart, figure=axes.figure(across, up, chart.figure["data"]))
