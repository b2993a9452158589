"""The main scene: the map, the diagram and the accuracy, as a tree grows or is pruned."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.charts import Series, curves, level
from boundarylab.figures.marks import Line, Mark, Points, Tip
from boundarylab.figures.palette import BAD, GOLD, MUTED, TEAL, TEST, TRAINING
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Panel, Scene, Score
from boundarylab.figures.scores import accuracy_score, accuracy_scores, guess_label
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_map import map_note, node_opacity, region_outline, tree_map
from boundarylab.locale import _
from boundarylab.locale.formats import number, percent
from engine.arrays import Ints

from .decisions import decision_panel
from .narration import narrate
from .stages import AlphaPruning, Growth, Stages, ValidatedPruning
from .worksheet import NodeWorksheet
from .worksheet_tables import score_panel


@dataclass(frozen=True, eq=False)
class TreeAnimation:
    """The parts of the main scene that a click on the diagram does not change."""

    stages: Stages
    plane: Plane
    scene: Scene  # its only panel is the accuracy
    regions: list[Mark]
    predicted: Ints
    captioned: list[list[int]]  # in each frame, the nodes that the caption speaks of


def animate(stages: Stages, plane: Plane) -> TreeAnimation:
    axis, captions, captioned = narrate(stages)
    story = hashlib.sha256(repr((captions, stages.scored_errors.tolist())).encode()).hexdigest()
    scene = Scene([_accuracy(stages)], axis, captions, _scores(stages), story[:16])
    predicted = stages.predictions(plane.X)
    regions = tree_map(stages.tree, plane, predicted, stages.timing)
    return TreeAnimation(stages, plane, scene, regions, predicted, captioned)


def _scores(stages: Stages) -> list[Score]:
    problem = stages.problem
    scores = accuracy_scores(problem, stages.scored_errors, stages.training_errors)
    if isinstance(stages, AlphaPruning) and stages.validation:
        shares = [percent(each) for each in stages.validation.accuracy[stages.steps].tolist()]
        folds = _("{count} folds of the training rows", count=len(stages.validation.losses))
        scores.append(Score(_("cross-validated"), shares, folds))
    if isinstance(stages, ValidatedPruning):
        errors, rows = stages.validation_errors, len(problem.validation)
        validated = accuracy_score(_("validation accuracy"), errors, rows)
        if len(problem.test):
            return [*scores, validated]
        wrong = int((problem.dataset.y[problem.validation] != problem.majority).sum())
        detail = _("{wrong} wrong of {rows}", wrong=wrong, rows=stages.scored_on[1])
        guessing = Score(guess_label(problem), percent(_guessing(stages)), detail)
        return [validated, guessing, scores[0]]
    return scores


def _guessing(stages: Stages) -> float:
    problem, (rows, _counted) = stages.problem, stages.scored_on
    return float((problem.dataset.y[rows] == problem.majority).mean())


def timeline(animation: TreeAnimation, diagram: Diagram, sheet: NodeWorksheet) -> Scene:
    """`sheet` is the selected node's worksheet."""
    stages, selected, (accuracy,) = animation.stages, diagram.selected_node, animation.scene.panels
    is_alpha = isinstance(stages, AlphaPruning)
    tree = diagram.chart(
        _("Tree: node {node} is selected", node=selected + 1) if selected else _("Tree"),
        plane=animation.plane,
        color=BAD if is_alpha else GOLD,
        clickable=True,
        span=5,
    )
    panels: list[Panel] = [_map(animation, selected), tree]
    # While pruning, the accuracy needs the room until a node is picked.
    side: list[Panel] = [] if is_alpha and not selected else [score_panel(sheet)]
    if isinstance(stages, ValidatedPruning) and not selected:
        side = [decision_panel(stages)]
    for panel in (beside := [*side, accuracy]):
        panels.append(replace(panel, span=3, tall=2 // len(beside)))
    return replace(animation.scene, panels=panels)


def _map(animation: TreeAnimation, selected: int) -> Chart:
    plane, tree = animation.plane, animation.stages.tree
    opacity = node_opacity(tree, plane, selected)
    under = list(animation.regions)
    if selected:
        under.append(region_outline(tree, plane, selected, animation.stages.timing))
    predicted = np.where(opacity == 1, animation.predicted, plane.y)
    dots = plane.dots(opacity=opacity)
    return plane.chart(
        plane.title, under, predicted, dots=dots, span=4, note=map_note(plane, tree), name="map"
    )


def _accuracy(stages: Stages) -> Chart:
    problem, frames = stages.problem, np.arange(len(stages.steps))
    series = [Series(_("training"), 1 - stages.training_errors / len(problem.train), TRAINING)]
    if len(problem.test):
        series.append(Series(_("test"), 1 - stages.scored_errors / len(problem.test), TEST))
    if isinstance(stages, ValidatedPruning):
        shares = 1 - stages.validation_errors / len(problem.validation)
        series.append(Series(_("validation"), shares, TEAL))
    guessing = _guessing(stages)
    under: list[Mark] = [level(guessing, MUTED, Tip(shares={_("guessing"): guessing}))]
    title, names, note = _("leaves"), [f"{leaves:,}" for leaves in stages.leaves.tolist()], ""
    if isinstance(stages, AlphaPruning):
        title, names = _("α, cut by cut"), [number(alpha, 2) for alpha in stages.alphas.tolist()]
        if stages.validation:
            mean = stages.validation.accuracy[stages.steps]
            error, best = stages.validation.standard_error[stages.steps], stages.best_frame
            series.append(Series(_("cross-validated"), mean, TEAL))
            band = np.append(frames, frames[::-1]), np.append(mean - error, (mean + error)[::-1])
            under.append(Line(*band, color=TEAL, width=0, fill=0.13))
            under.append(Points(best, mean[best], color=TEAL, shape=5, size=13))
            alpha = number(stages.alphas[best])
            note = _("★ Best α: {alpha}. The band is ±1 standard error.", alpha=alpha)
    if isinstance(stages, ValidatedPruning):
        title, names = _("decisions"), [f"{step:,}" for step in stages.steps.tolist()]
    lowest = min(guessing, *(each.values.min() for each in series))
    ticks = np.unique(np.linspace(0, frames[-1], 4).round().astype(int)).tolist()
    along, labels = frames, {"tickvals": ticks, "ticktext": [names[tick] for tick in ticks]}
    x = axes.axis(title, axes.padded([0, max(frames[-1], 1)], 0.08), **labels)
    if isinstance(stages, Growth) and len(frames) > stages.steps[-1]:
        # Every split has a frame. An axis of plain numbers holds still while a slider moves.
        along, most = stages.leaves, max(stages.leaves[-1], 4)
        x = axes.axis(title, axes.padded([1, most], 0.08), dtick=1 if most <= 8 else None)
    bottom = np.floor(10 * lowest - 0.2) / 10
    y = axes.axis("", (bottom, 1 + (1 - bottom) / 25), tickformat=".0%")
    keys, alt = [Key(_("guessing"), MUTED, dashed=True)], _("The accuracy at each step.")
    chart = curves(
        _("Accuracy"),
        x,
        y,
        along,
        series,
        labels=names,
        ahead=True,
        under=under,
        keys=keys,
        alt=alt,
    )
    return replace(chart, note=note, name="accuracy")
