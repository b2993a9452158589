"""One model's map in each round, with the rows that the round holds out."""

from dataclasses import replace

import numpy as np

from boundarylab.figures import axes, maps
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
    held_out = np.array([np.isin(plane.rows, each.problem.test, kind="table") for each in models])
    fitted_on = np.array([np.isin(plane.rows, each.problem.train, kind="table") for each in models])
    predicted = np.array([model.predict(plane.X) for model in models])
    chart = plane.chart(
        [_("{model}: {choice}", model=name, choice=model.tuning) for model in models],
        maps.regions(
            plane, predicted, lambda: maps.one_a_frame([m.regions(plane) for m in models])
        ),
        over=[plane.rings(held_out & (predicted != plane.y), color=BAD, size=DOT + 6, glide=False)],
        dots=plane.dots(hollow=held_out, opacity=held_out | fitted_on, size=DOT, glide=False),
        note="",
        legend=(),
        name=result.name,
        tall=1,
    )
    layout = chart.figure["layout"]
    across, up = (layout[side] | {"title": {"text": ""}} for side in ("xaxis", "yaxis"))
    return replace(chart, figure=axes.figure(across, up, chart.figure["data"]))
