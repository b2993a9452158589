"""The main scene of boosting: the vote, each round's tree on the weighted rows, and the errors."""

import numpy as np

from boundarylab.figures.charts import Series
from boundarylab.figures.forest_map import regions_of_trees
from boundarylab.figures.marks import RING, Mark, Points, Tip
from boundarylab.figures.palette import BAD, CIRCLE, INK, MUTED, TEAL, TEST, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Scene, Score, named
from boundarylab.figures.scores import accuracy_scores
from boundarylab.figures.tree_map import lines_note
from boundarylab.figures.tree_words import TreeWords
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import quoted, sentences
from engine.arrays import Ints, Progress
from engine.trees import Tree
from engine.trees.tree import shares_of

from . import maps
from .timeline import error_chart, trees_axis, vote_chart
from .training import ScoredBoosting
from .worksheet import Working, first_question, leaves_agree, why_it_stopped

SECONDS_A_FRAME, MOST_SECONDS = 0.8, 14.0
SMALLEST = 3  # pixels
LARGEST = 4  # times the usual width


def rounds(grown: ScoredBoosting, plane: Plane, progress: Progress | None = None) -> Scene:
    boosting, sizes, last = grown.boosting, grown.sizes.tolist(), grown.sizes - 1
    trees = [boosting.tree(size - 1) for size in sizes]
    answers = boosting.votes(plane.X, progress)[last].astype(np.intp)
    newest = maps.tree_maps(trees, plane, answers, regions_of_trees(boosting, last.tolist(), plane))
    predicted = boosting.staged_predict(plane.X)[last].astype(np.intp)
    panels = named(
        map=vote_chart(boosting, plane, sizes, predicted),
        tree=_weighted_rows(grown, plane, newest, answers),
        error=_errors(grown),
    )
    workings = [Working.of(boosting, size - 1) for size in sizes]
    vote = Score(
        [_("vote of tree {number}", number=size) for size in sizes],
        [each.vote for each in workings],
        [_("weighted error {error}", error=each.error) for each in workings],
    )
    scores = [*accuracy_scores(grown.problem, grown.scored[last], grown.training[last]), vote]
    captions = [_caption(grown, *each) for each in zip(sizes, trees, workings, strict=True)]
    axis = trees_axis(sizes, min(SECONDS_A_FRAME * len(sizes), MOST_SECONDS))
    return Scene(panels, axis, captions, scores)


def _weighted_rows(grown: ScoredBoosting, plane: Plane, under: list[Mark], answers: Ints) -> Chart:
    """A mark's area is the row's weight when the round's tree was grown."""
    training = ~plane.is_test
    y, at = plane.y[training], plane.positions[:, training]
    weights = np.array(list(grown.boosting.staged_weights(plane.X[training], y)))[grown.sizes - 1]
    # Rare classes are drawn more than their share, so the scale comes from the drawn rows.
    relative = len(y) * shares_of(weights)
    widths = plane.marker_size * np.sqrt(relative).clip(max=LARGEST)
    size, rows = widths.round().clip(SMALLEST).astype(np.uint8), plane.rows[training]
    tip = Tip([_("Row {row}", row=row + 1) for row in rows.tolist()], {_("weight"): weights})
    dots = Points(*at, color=y, shape=class_shape(y), size=size, opacity=0.85, tip=tip, ids=rows)
    missed = answers[:, training] != y
    rings = Points(*at, color=BAD, hollow=RING, size=size + 5, opacity=missed, glide=False)
    return plane.chart(
        [_("Tree {number} alone", number=size) for size in grown.sizes.tolist()],
        [*under, rings],
        dots=dots,
        legend=[Key(_("missed, so it swells next"), BAD, CIRCLE, RING)],
        note=sentences(_("The larger a training row, the more it weighs."), lines_note(plane)),
        span=4,
    )


def _errors(grown: ScoredBoosting) -> Chart:
    problem, boosting = grown.problem, grown.boosting
    series = [Series(_("training"), grown.training / len(problem.train), TEAL)]
    if len(problem.test):
        series.append(Series(_("test"), grown.scored / len(problem.test), TEST))
    chance = 1 - 1 / int(boosting.is_present.sum())
    return error_chart(
        series,
        Series(_("each tree"), boosting.errors, MUTED),
        grown.sizes,
        Series(_("chance"), np.array([chance]), INK),
        _("A tree's error is weighted: it is judged most on the hard rows."),
    )


def _caption(grown: ScoredBoosting, size: int, tree: Tree, working: Working) -> str:
    asks = _("Tree {number} finds no question to ask.", number=size)
    if tree.nodes > 1:
        words, text = TreeWords(tree, grown.problem.dataset), _("Tree {number} asks {question}.")
        if leaves_agree(tree):
            text = _("Tree {number} asks {question}, but every leaf answers {name}.")
        elif tree.leaves > 2:
            text = _("Tree {number} first asks {question}.")
        asks = text.format(
            number=size, question=quoted(first_question(words)), name=quoted(words.prediction(0))
        )
    worked = ngettext(
        "It misses {count} training row of weight {error}, so its vote is {formula} = {vote}, "
        "and that row's weight is multiplied by {factor}.",
        "It misses {count} training rows of total weight {error}, so its vote is {formula} = "
        "{vote}, and their weights are multiplied by {factor}.",
        int(grown.missed[size - 1]),
        **vars(working),
    )
    return sentences(asks, worked if working.formula else "", why_it_stopped(grown, size))
