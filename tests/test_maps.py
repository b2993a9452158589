"""The colour under a row, against that row's own prediction."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.figures import maps
from boundarylab.figures.plane import Plane
from boundarylab.models import LEARNERS
from boundarylab.views.blocks import Picture
from engine.neighbours import SOFTENING, Neighbours
from tests.driver import at_rest, open_page, scenes


def sampled(grid, plane, places):
    """A grid's values (..., y, x) at places (2, n), blended as the player blends them."""
    left, right, bottom, top = plane.extent
    x = (places[0] - left) / (right - left) * (grid.shape[-1] - 1)
    y = (places[1] - bottom) / (top - bottom) * (grid.shape[-2] - 1)
    i, j = y.astype(int).clip(0, grid.shape[-2] - 2), x.astype(int).clip(0, grid.shape[-1] - 2)
    u, v = x - j, y - i
    lower = grid[..., i, j] * (1 - u) + grid[..., i, j + 1] * u
    return lower * (1 - v) + (grid[..., i + 1, j] * (1 - u) + grid[..., i + 1, j + 1] * u) * v


def colour_under_rows(regions, plane):
    values = sampled(regions.layers.astype(float), plane, plane.positions)
    best = values[0] > regions.levels[0] if len(values) == 1 else values.argmax(axis=0)
    return np.array(regions.colors)[best.astype(int)]


def plain_neighbour_average(model, plane):
    """The mean probabilities of the √n nearest rows, of all the rows that have a place."""
    X = plane.problem.dataset.X
    X, size = X[~np.isnan(X[:, plane.columns]).any(axis=1)], np.diff(plane.extent)[::2]
    near = KNeighborsRegressor(round(len(X) ** 0.5))
    near.fit(X[:, plane.columns] / size, model.predict_proba(X))
    return near.predict(plane.X[:, plane.columns] / size).argmax(axis=1)


def subscriptions(seed):
    """Cheap plans have few extras, so a cheap plan with typical extras does not exist."""
    rng = np.random.default_rng(seed)
    extras, months = rng.integers(0, 6, 1500), rng.integers(0, 72, 1500)
    price = 20 + 15 * extras + rng.normal(0, 2, 1500)
    score = 2.2 * extras - 0.1 * price - 0.05 * months + 2
    y = (score + rng.logistic(size=1500) > 0).astype(np.intp)
    features = tuple(map(Feature, ("months", "price", "extras")))
    dataset = Dataset(np.column_stack([months, price, extras]), y, features, ("stays", "goes"), "y")
    return split(dataset, 0.25, seed)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("learner", LEARNERS.values(), ids=list(LEARNERS))
def test_the_map_agrees_with_its_rows_at_least_as_well_as_a_plain_average(learner, seed):
    problem = subscriptions(seed)
    model = learner.fit(problem, *(each.default for each in learner.settings(problem)))
    plane = Plane(problem, (0, 1))
    predicted = model.predict(plane.X)
    (regions,) = maps.regions(plane, predicted, list)
    agreement = np.mean(colour_under_rows(regions, plane) == predicted)
    assert agreement >= np.mean(plain_neighbour_average(model, plane) == predicted)


def test_the_map_is_whole_under_its_rows_and_gone_far_from_them():
    problem = subscriptions(0)
    problem.dataset.X[:, 1] = problem.dataset.X[:, 0] + np.arange(1500) % 7
    plane = Plane(problem, (0, 1))
    fade = maps.neighbour_regions(plane, plane.y).fade
    assert sampled(fade, plane, plane.positions).min() == pytest.approx(1)
    assert fade[0, -1] == fade[-1, 0] == 0


@pytest.mark.parametrize(
    "link",
    [
        *("logistic?view=race", "threshold?view=resampling", "regularization?view=sharpen"),
        *("regularization?penalty=both", "tree?view=row", "compare?trees=10"),
        *(f"forest?trees=5&view={view}" for view in ("vote", "gallery", "flip")),
    ],
)
def test_every_map_of_many_features_shows_nearby_rows_unless_a_slice_is_asked_for(link):
    page, query = link.split("?")
    app = open_page(page, f"data=penguins&{query}")

    def fields():
        panels = (panel for picture in app.all(Picture) for panel in picture.scene.panels)
        marks = [mark for panel in panels for mark in getattr(panel, "marks", ())]
        return [
            mark.fade is not None
            for mark in marks
            if hasattr(mark, "layers") and hasattr(mark, "ramp")
        ]

    assert fields() and all(fields())
    scene = scenes(app)[0]
    assert "nearby" in " ".join(
        at_rest(scene, scene["panels"][0][part]) for part in ("title", "note")
    )
    app.set("map", "slice")
    assert not any(fields())


@pytest.mark.parametrize("rows, side", [(1, 17), (40, 25), (700, 33)])
def test_tiles_find_the_neighbours_that_a_search_of_all_rows_does(rows, side):
    rng, ticks = np.random.default_rng(rows), np.arange(side) / 32
    points, predicted = rng.integers(0, 64, (2, rows)) / 64, rng.integers(0, 3, (4, rows))
    squared = (ticks[:, None, None] - points[1]) ** 2 + (ticks[:, None] - points[0]) ** 2
    furthest = np.sort(squared)[..., [round(rows**0.5) - 1]]
    weights = (squared <= furthest) / (squared + SOFTENING**2)
    expected = np.einsum("yxr,fcr->fcyx", weights, predicted[:, None] == np.arange(3)[:, None])
    found = Neighbours(ticks, ticks, points)
    assert np.allclose(found.shares(predicted, np.arange(3)), expected / weights.sum(-1), atol=1e-5)
    assert np.allclose(found.nearest, squared.min(axis=-1))
