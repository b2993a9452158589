"""Flip some training labels, grow again, and see how much one tree and the forest change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.maps import one_a_frame, regions
from boundarylab.figures.marks import RING, Boxes, Mark
from boundarylab.figures.palette import ACCENT, CIRCLE, GOLD, INK, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score
from boundarylab.locale.formats import counted, percent
from engine.arrays import Floats, Ints, Progress, stage
from engine.prepare import flip_labels
from engine.trees import Forest, Tree, grow_tree

from . import maps
from .training import QUICK_CELLS, Grown, effort, plant, require_room

MOST_TRIALS = 6
NAMES, COLORS = ("tree", "forest"), (GOLD, ACCENT)


@dataclass(frozen=True, eq=False)
class Trial:
    labels: Ints  # of the training rows
    tree: Tree
    votes: Sequence[Mark]  # the forest drawn exactly, where the map shows that
    predicted: Ints  # by the forest, for the drawn rows
    answers: Ints  # (tree then forest, scored rows)


def run_trials(
    grown: Grown, forest: Forest, plane: Plane, share: int, progress: Progress | None = None
) -> list[Trial]:
    """The true labels first. Every trial's trees draw the same rows, so only labels differ."""
    problem, plan = grown.problem, replace(grown.plan, trees=forest.trees)
    require_room(problem, len(problem.train), "Raise the share of test rows, or use fewer rows.")
    cells = plan.trees * effort(problem, plan.rows, plan.features)
    cells += effort(problem, len(problem.train), forest.columns)
    count = int(np.clip(QUICK_CELLS // cells, 1, MOST_TRIALS))
    trials = []
    for index in range(count + 1):
        report = stage(progress, index, count + 1)
        labels = problem.y_train
        if index:
            labels = flip_labels(labels, share / 100, problem.seed * MOST_TRIALS + index)
            forest = plant(problem, plan, labels, stage(report, 0, 3))
        tree = grow_tree(
            problem.X_train,
            labels,
            categorical=problem.dataset.categorical,
            max_depth=plan.max_depth,
            min_leaf=plan.min_leaf,
            classes=problem.classes,
            progress=stage(report, 1, 3),
        )
        voted = forest.predict_proba(problem.X_scored, stage(report, 2, 3)).argmax(axis=1)
        answers = np.array([tree.predict(problem.X_scored), voted])
        votes = [] if plane.shows_neighbours else [vote_map(forest, plane)]
        trials.append(Trial(labels, tree, votes, forest.predict(plane.X), answers))
    return trials


def flip_scene(trials: list[Trial], plane: Plane, trees: int) -> Scene:
    problem = plane.problem
    answers = np.array([trial.answers for trial in trials])
    changed = (answers != answers[0]).mean(axis=-1)  # (trial, model)
    means = changed.cumsum(axis=0) / np.maximum(np.arange(len(trials)), 1)[:, None]
    accuracy = (answers == problem.y_scored).mean(axis=-1)
    given = np.array([maps.on_drawn_rows(plane, trial.labels) for trial in trials])
    labels = np.where(plane.is_test, plane.y, given)
    dots = plane.dots(color=labels, shape=class_shape(labels), opacity=~plane.is_test)
    rings = plane.rings(labels != plane.y, color=INK, size=plane.marker_size + 8, glide=False)
    predicted = np.array([trial.predicted for trial in trials])
    votes = regions(plane, predicted, lambda: one_a_frame([trial.votes for trial in trials]))

    def chart(title: str, under: list[Mark]) -> Chart:
        legend = [Key("flipped", INK, CIRCLE, RING)]
        return plane.chart(title, under, over=[rings], dots=dots, legend=legend, span=4)

    panels = [
        chart("One tree, on all rows", maps.tree_maps([each.tree for each in trials], plane)),
        chart(f"Forest of {counted(trees, 'tree')}", votes),
        _changes(changed[1:], problem.judged_on),
    ]
    scores = [
        Score(
            f"of the {name}'s answers change",
            [percent(share) for share in means[:, model].tolist()],
            [
                f"mean so far; {problem.judged_on} accuracy now {percent(each)}"
                for each in accuracy[:, model].tolist()
            ],
        )
        for model, name in enumerate(NAMES)
    ]
    count = len(trials) - 1
    frames = ["true labels", *(f"trial {index + 1} of {count}" for index in range(count))]
    axis = Axis("Trial", np.arange(count + 1.0), frames, seconds=1.2 * count)
    return Scene(panels, axis, _captions(trials, changed, problem.judged_on), scores)


def _changes(changed: Floats, judged_on: str) -> Chart:
    """A pair of bars a trial."""
    trials = np.arange(len(changed))
    marks = [
        Boxes(left, 0, left + 0.36, shares, color=color, radius=2, start=trials + 1)
        for left, shares, color in zip(
            (trials - 0.38, trials + 0.02), changed.T, COLORS, strict=True
        )
    ]
    top = axes.round_up(max(1.05 * changed.max(), 0.05))
    figure = axes.figure(
        axes.named_axis("trial", [str(trial + 1) for trial in trials]),
        axes.axis("", (0, top), tickformat=".1~%"),
    )
    figure["layout"]["margin"]["l"] = 38
    legend = [Key(name, color) for name, color in zip(NAMES, COLORS, strict=True)]
    alt = f"The share of the {judged_on} rows whose answer changes, in each trial."
    note = f"Share of the {judged_on} rows, against the same model grown on the true labels."
    return Chart("Answers changed", figure, marks, alt, span=4, legend=legend, note=note)


def _captions(trials: list[Trial], changed: Floats, judged_on: str) -> list[str]:
    truth, rows = trials[0].labels, trials[0].answers.shape[1]
    captions = ["Both have learnt from the true labels. Each trial flips a fresh choice of them."]
    for index, trial in enumerate(trials[1:], 1):
        by_tree, by_forest = (changed[index] * rows).round().astype(int).tolist()
        captions.append(
            f"With {(trial.labels != truth).sum():,} of {counted(len(truth), 'training label')} "
            f"flipped, the tree changes its answer on {by_tree:,} of "
            f"{counted(rows, f'{judged_on} row')}, and the forest on {by_forest:,}."
        )
    return captions
