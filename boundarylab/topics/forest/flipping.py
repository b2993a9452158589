"""Flip some training labels, grow again, and see how much one tree and the forest change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures import axes
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.maps import one_a_frame, regions
from boundarylab.figures.marks import RING, Boxes, Mark, Tip
from boundarylab.figures.palette import ACCENT, CIRCLE, GOLD, INK, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score
from boundarylab.figures.tree_map import map_note
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import percent
from engine.arrays import Floats, Ints, Progress, stage
from engine.prepare import flip_labels
from engine.trees import Forest, Tree, grow_tree

from . import maps
from .training import QUICK_CELLS, ScoredForest, fit_forest, require_room, tree_cost

MOST_TRIALS = 6


@dataclass(frozen=True, eq=False)
class FlipResult:
    labels: Ints  # of the training rows
    tree: Tree
    votes: Sequence[Mark]  # the forest drawn exactly, where the map shows that
    predicted: Ints  # by the forest, for the drawn rows
    answers: Ints  # (tree then forest, scored rows)


def run_trials(
    grown: ScoredForest, forest: Forest, plane: Plane, share: int, progress: Progress | None = None
) -> list[FlipResult]:
    """The true labels first. Every trial's trees draw the same rows, so only labels differ."""
    problem, options = grown.problem, replace(grown.options, trees=forest.trees)
    require_room(problem)
    cells = options.trees * tree_cost(problem, options.rows, options.features)
    cells += tree_cost(problem, len(problem.train), forest.columns)
    count = int(np.clip(QUICK_CELLS // cells, 1, MOST_TRIALS))
    trials = []
    for index in range(count + 1):
        report = stage(progress, index, count + 1)
        labels = problem.y_train
        if index:
            labels = flip_labels(labels, share / 100, problem.seed * MOST_TRIALS + index)
            forest = fit_forest(problem, options, labels, stage(report, 0, 3))
        tree = grow_tree(
            problem.X_train,
            labels,
            categorical=problem.dataset.categorical,
            max_depth=options.max_depth,
            min_leaf=options.min_leaf,
            classes=problem.classes,
            progress=stage(report, 1, 3),
        )
        voted = forest.predict_proba(problem.X_scored, stage(report, 2, 3)).argmax(axis=1)
        answers = np.array([tree.predict(problem.X_scored), voted])
        votes = [] if plane.shows_neighbours else [vote_map(forest, plane)]
        trials.append(FlipResult(labels, tree, votes, forest.predict(plane.X), answers))
    return trials


def flip_scene(trials: list[FlipResult], plane: Plane, trees: int) -> Scene:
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

    def chart(title: str, under: list[Mark], note: str, name: str) -> Chart:
        legend = [Key(_("flipped"), INK, CIRCLE, RING)]
        return plane.chart(
            title, under, over=[rings], dots=dots, legend=legend, span=4, note=note, name=name
        )

    alone = [each.tree for each in trials]
    single = maps.tree_maps(alone, plane, np.array([tree.predict(plane.X) for tree in alone]))
    panels = [
        chart(_("One tree, on all rows"), single, map_note(plane), "single"),
        chart(_("Forest of {trees}", trees=quantities.trees(trees)), votes, plane.note, "forest"),
        _changes(changed[1:], problem),
    ]
    scores, now = [], _("mean so far; {accuracy} now {share}")
    names = _("of the tree's answers change"), _("of the forest's answers change")
    for name, changes, shares in zip(names, means.T, accuracy.T, strict=True):
        details = [now.format(accuracy=problem.accuracy_label, share=percent(s)) for s in shares]
        scores.append(Score(name, list(map(percent, changes)), details))
    count, frames = len(trials) - 1, [_("true labels")]
    captions = [
        _("Both have learnt from the true labels. Each trial flips a fresh choice of them.")
    ]
    for index, trial in enumerate(trials[1:], 1):
        frames.append(_("trial {number} of {count}", number=index, count=count))
        by_tree, by_forest = (trial.answers != answers[0]).sum(axis=1)
        caption = _(
            "With {flipped} of {total} training labels flipped, the tree changes its answer on "
            "{by_tree} of {rows}, and the forest on {by_forest}.",
            flipped=(trial.labels != problem.y_train).sum(),
            total=len(problem.train),
            by_tree=by_tree,
            rows=problem.scored_rows,
            by_forest=by_forest,
        )
        captions.append(caption)
    axis = Axis(_("Trial"), np.arange(count + 1.0), frames, seconds=1.2 * count)
    return Scene(panels, axis, captions, scores)


def _changes(changed: Floats, problem: Problem) -> Chart:
    """A pair of bars a trial."""
    trials, legend = np.arange(len(changed)), [Key(_("tree"), GOLD), Key(_("forest"), ACCENT)]
    marks = [
        Boxes(
            trials + left,
            0,
            trials + left + 0.36,
            shares,
            color=key.color,
            start=trials + 1,
            tip=Tip(key.label, shares={_("Answers changed"): shares}),
        )
        for left, shares, key in zip((-0.38, 0.02), changed.T, legend, strict=True)
    ]
    figure = axes.figure(
        axes.named_axis(_("trial"), [str(trial + 1) for trial in trials]),
        axes.axis("", (0, axes.round_up(max(1.05 * changed.max(), 0.05))), tickformat=".1~%"),
    )
    note = _(
        "Share of {rows}, against the same model grown on the true labels.",
        rows=problem.scored_rows,
    )
    return Chart(
        _("Answers changed"), figure, marks, note, span=4, legend=legend, note=note, name="changes"
    )
