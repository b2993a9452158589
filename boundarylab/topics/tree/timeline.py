"""The main scene: the map, the diagram and the accuracy, as a tree grows or is pruned."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from boundarylab.datasets.problem import FOLDS
from boundarylab.figures import axes, maps
from boundarylab.figures.marks import Line, Mark, Points, Segments
from boundarylab.figures.palette import BAD, GOLD, MUTED, TEAL, TEST, TRAINING
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Panel, Scene, Score
from boundarylab.figures.scores import accuracy_scores
from boundarylab.figures.tree_diagram import HOW_TO_ZOOM, Diagram
from boundarylab.figures.tree_map import region_outline, tree_regions
from boundarylab.locale.formats import number, percent
from engine.arrays import Ints
from engine.trees import rows_at

from . import narration
from .stages import AlphaPruning, Growth, PessimisticPruning, Stages
from .worksheet import score_panel, sheet_at

SECONDS_A_FRAME = 0.45
MOST_OUTLINED = 12  # of the nodes that one step cuts


@dataclass(frozen=True, eq=False)
class Film:
    """The parts of the main scene that a click on the diagram does not change."""

    stages: Stages
    plane: Plane
    scene: Scene  # its only panel is the accuracy
    regions: list[Mark]
    predicted: Ints
    in_hand: list[list[int]]  # in each frame, the nodes that the caption speaks of


def has_map(plane: Plane) -> bool:
    return not set(plane.columns) <= set(plane.problem.dataset.categorical)


def film(stages: Stages, plane: Plane) -> Film:
    values, home, name = stages.steps.astype(float), -1, "Splits"
    scores = accuracy_scores(plane.problem, stages.scored_errors, stages.training_errors)
    if isinstance(stages, AlphaPruning):
        cuts = narration.next_cuts(stages)
        captions = narration.alpha_captions(stages, cuts)
        in_hand = [[cut.node for cut in some[:MOST_OUTLINED]] for some in cuts]
        values, home, name = stages.alphas, stages.best_frame, "α"
        if stages.validation:
            shares = [percent(each) for each in stages.validation.accuracy[stages.steps].tolist()]
            scores.append(Score("cross-validated", shares, f"{FOLDS} folds of the training rows"))
    else:
        assert isinstance(stages, Growth | PessimisticPruning)
        in_hand = [[], *stages.order[stages.steps[1:] - 1, None].tolist()]
        if isinstance(stages, Growth):
            captions = narration.growth_captions(stages)
        else:
            captions, name = narration.pessimistic_captions(stages), "Splits reviewed"
    seconds = min(SECONDS_A_FRAME * len(values), 9.0)
    axis = Axis(
        name, values, narration.labels(stages), home, seconds, isinstance(stages, AlphaPruning)
    )
    story = hashlib.sha256(repr((captions, stages.scored_errors.tolist())).encode()).hexdigest()
    scene = Scene([_accuracy(stages)], axis, captions, scores, story[:16])
    if not has_map(plane):
        return Film(stages, plane, scene, [], np.zeros(0, np.intp), in_hand)
    predicted = stages.predictions(plane.X)
    regions = maps.regions(
        plane, predicted, lambda: tree_regions(stages.grown.tree, plane, stages.timing)
    )
    return Film(stages, plane, scene, regions, predicted, in_hand)


def diagram_of(stages: Stages, flipped: list[int], selected: int) -> Diagram:
    grown = stages.grown
    return Diagram(grown.tree, grown.problem.dataset, stages.timing, flipped, selected)


def timeline(film: Film, diagram: Diagram) -> Scene:
    """The diagram's revealed node is the selected one."""
    stages, selected, (accuracy,) = film.stages, diagram.reveal, film.scene.panels
    handles = "+ opens, − folds" if diagram.hidden_branches.any() else "− folds"
    tree = diagram.chart(
        f"Tree: node {selected + 1:,} is selected" if selected else "Tree",
        [diagram.outline([selected]), _in_hand(film, diagram)],
        clickable=True,
        lit=stages.grown.tree.path_to(selected),
        name="diagram",
        note=f"Click a node to look into it; {handles}. {HOW_TO_ZOOM}",
    )
    panels: list[Panel]
    if has_map(film.plane):
        wide = 3 if isinstance(stages, AlphaPruning) else 2
        tree = replace(tree, legend=(), span=8 - wide)
        panels = [_map(film, selected), tree, replace(accuracy, span=wide)]
    else:
        scores = score_panel(sheet_at(stages.grown, selected))
        panels = [replace(tree, span=8), scores, replace(accuracy, span=4, tall=1)]
    return replace(film.scene, panels=panels)


def _in_hand(film: Film, diagram: Diagram) -> Mark:
    """Outlines what the caption speaks of, or the node that it is folded under."""
    drawn, parent = set(diagram.nodes.tolist()), film.stages.grown.tree.parent

    def visible(node: int) -> int:
        while node not in drawn:
            node = int(parent[node])
        return node

    by_frame = [set(map(visible, some)) for some in film.in_hand]
    nodes = sorted(set[int]().union(*by_frame))
    shown = np.array([[node in some for node in nodes] for some in by_frame])
    color = BAD if isinstance(film.stages, AlphaPruning) else GOLD
    outline = diagram.outline(nodes, color=color, width=2.5, dashed=True)
    return replace(outline, opacity=shown)


def _map(film: Film, selected: int) -> Chart:
    plane, tree = film.plane, film.stages.grown.tree
    if not selected:
        return plane.chart("Map", film.regions, film.predicted, span=4)
    inside = np.zeros(len(plane.rows), bool)
    inside[rows_at(tree, plane.X, selected)[0]] = True
    outline = region_outline(tree, plane, selected, film.stages.timing)
    dots = plane.dots(opacity=np.where(inside, 1, 0.18))
    predicted = np.where(inside, film.predicted, plane.y)
    return plane.chart("Map", [*film.regions, outline], predicted, dots=dots, span=4)


def _accuracy(stages: Stages) -> Chart:
    problem, frames = stages.grown.problem, np.arange(len(stages.steps))
    curves = {"training": (1 - stages.training_errors / len(problem.train), TRAINING)}
    if len(problem.test):
        curves["test"] = (1 - stages.scored_errors / len(problem.test), TEST)
    marks: list[Mark] = [
        Segments(-np.inf, problem.baseline, np.inf, problem.baseline, color=MUTED, dashed=True)
    ]
    title, names, note = "leaves", [f"{leaves:,}" for leaves in stages.leaves.tolist()], ""
    if isinstance(stages, AlphaPruning):
        title, names = "α, cut by cut", [number(alpha, 2) for alpha in stages.alphas.tolist()]
        if stages.validation:
            mean = stages.validation.accuracy[stages.steps]
            error, best = stages.validation.standard_error[stages.steps], stages.best_frame
            curves["cross-validated"] = mean, TEAL
            band = np.append(frames, frames[::-1]), np.append(mean - error, (mean + error)[::-1])
            marks.append(Line(*band, color=TEAL, width=0, fill=0.13))
            marks.append(Points(best, mean[best], color=TEAL, shape=5, size=13))
            note = f"★ Best α: {number(stages.alphas[best])}. The band is ±1 standard error."
    for share, color in curves.values():
        marks.append(Line(frames, share, color=color, opacity=0.25, width=1.5))
        marks.append(Line(frames, share, upto=frames[:, None], head=True, color=color))
    lowest = min(problem.baseline, *(share.min() for share, _ in curves.values()))
    ticks = np.unique(np.linspace(0, frames[-1], 4).round().astype(int)).tolist()
    along = {"tickvals": ticks, "ticktext": [names[tick] for tick in ticks], "tickangle": 0}
    figure = axes.figure(
        axes.axis(title, axes.padded([0, max(frames[-1], 1)], 0.08), **along),
        axes.axis("", (np.floor(10 * lowest - 0.2) / 10, 1.02), tickformat=".0%"),
    )
    figure["layout"]["margin"]["l"] = 38
    legend = [Key(name, color) for name, (_, color) in curves.items()]
    legend.append(Key("guessing", MUTED, dashed=True))
    alt = f"Accuracy on the {' and '.join(curves)} rows at each step."
    return Chart("Accuracy", figure, marks, alt, legend=legend, note=note)
