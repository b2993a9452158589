"""The main scene of bagging and the forest: the vote, the newest tree and the errors."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.charts import Series, curves
from boundarylab.figures.forest_map import regions_of_trees, vote_map
from boundarylab.figures.maps import regions
from boundarylab.figures.marks import Points, Segments, Tip
from boundarylab.figures.palette import CIRCLE, INK, MUTED, TEAL, TEST
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score, named
from boundarylab.figures.scores import baseline_score
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import percent, sentences
from engine.arrays import Ints, Progress
from engine.trees import Ensemble, ErrorCurve, tally_votes

from . import maps
from .training import ScoredForest

SECONDS_A_FRAME = 0.45


def timeline(grown: ScoredForest, plane: Plane, progress: Progress | None = None) -> Scene:
    forest, sizes = grown.forest, grown.sizes.tolist()
    draws, distinct = [], []
    for frame, size in enumerate(sizes):
        if progress:
            progress(frame / len(sizes))
        sample = forest.bootstrap(size - 1)
        draws.append(maps.on_drawn_rows(plane, sample))
        distinct.append(int(np.count_nonzero(sample)))
    votes, last = forest.votes(plane.X), [size - 1 for size in sizes]
    trees, rectangles = (
        [forest.tree(index) for index in last],
        regions_of_trees(forest, last, plane),
    )
    newest = maps.tree_maps(trees, plane, votes[last].astype(np.intp), rectangles)
    predicted = tally_votes(votes, forest.classes, sizes).argmax(axis=-1)
    alone = [_("Tree {number} alone", number=size) for size in sizes]
    panels = named(
        map=vote_chart(forest, plane, sizes, predicted),
        tree=maps.sample_chart(plane, alone, newest, np.array(draws)),
        error=_errors(grown),
    )
    axis = trees_axis(sizes, SECONDS_A_FRAME * len(sizes))
    captions = [_caption(grown, *each) for each in zip(sizes, distinct, strict=True)]
    return Scene(panels, axis, captions, _scores(grown))


def vote_chart(trees: Ensemble, plane: Plane, sizes: list[int], predicted: Ints) -> Chart:
    """The map of the vote, with `sizes` trees in its frames."""
    titles = [_("Vote of {trees}", trees=quantities.trees(size)) for size in sizes]
    votes = regions(plane, predicted, lambda: [vote_map(trees, plane, sizes)])
    dots, note = plane.dots(ids=plane.rows), plane.note
    if not plane.shows_neighbours:
        note = sentences(_("The fainter the tint, the closer the vote."), note)
    return plane.chart(titles, votes, predicted, dots=dots, span=5, note=note)


def trees_axis(sizes: list[int], seconds: float) -> Axis:
    total = quantities.trees(sizes[-1])
    labels = [_("{count} of {trees}", count=size, trees=total) for size in sizes]
    return Axis(_("Trees"), np.array(sizes, float), labels, seconds=seconds)


def _average_tree(curve: ErrorCurve, trees: int) -> float:
    errors = curve.single[:trees]
    known = errors[~np.isnan(errors)]
    return float(known.mean()) if len(known) else np.nan


def _accuracy(name: str, curve: ErrorCurve, sizes: Ints) -> Score:
    errors, rows = curve.forest[sizes - 1].tolist(), curve.scored[sizes - 1].tolist()
    details = [
        _("{wrong} wrong of {rows}", wrong=round(error * count), rows=count)
        if count
        else _("no row yet")
        for error, count in zip(errors, rows, strict=True)
    ]
    return Score(name, [percent(1 - error) for error in errors], details)


def _scores(grown: ScoredForest) -> list[Score]:
    problem, sizes = grown.problem, grown.sizes
    alone = [percent(1 - _average_tree(grown.unseen, size)) for size in sizes.tolist()]
    return [
        _accuracy(problem.accuracy_label, grown.scored, sizes),
        baseline_score(problem),
        _accuracy(_("out-of-bag accuracy"), grown.out_of_bag, sizes),
        Score(_("one tree alone"), alone, _("mean accuracy on {unseen}", unseen=grown.unseen_rows)),
    ]


def _caption(grown: ScoredForest, size: int, distinct: int) -> str:
    forest, curve = grown.forest, grown.unseen
    drew = _(
        "Tree {number} drew a bootstrap sample of {rows}, {distinct} of them different, and left "
        "{left} out of bag.",
        number=size,
        rows=quantities.rows(forest.rows),
        distinct=distinct,
        left=forest.training_rows - distinct,
    )
    together, alone = float(curve.forest[size - 1]), percent(_average_tree(curve, size))
    if np.isnan(together):
        return drew
    errors = _(
        "On average a tree gets {alone} of {unseen} wrong; the vote of {count} gets {vote} wrong."
    )
    if size == 1:
        errors = _("It gets {alone} of {unseen} wrong.")
    errors = errors.format(
        alone=alone, unseen=grown.unseen_rows, count=size, vote=percent(together)
    )
    return sentences(drew, errors, _("A tied vote goes to the first class.") if size == 2 else "")


def _errors(grown: ScoredForest) -> Chart:
    series = [Series(_("out of bag"), grown.out_of_bag.forest, TEAL)]
    if len(grown.problem.test):
        series.append(Series(_("test"), grown.scored.forest, TEST))
    average = np.array([[_average_tree(grown.unseen, size)] for size in grown.sizes.tolist()])
    return error_chart(
        series,
        Series(_("each tree"), grown.unseen.single, MUTED),
        grown.sizes,
        Series(_("their mean"), average, INK),
        _("Out of bag: only the trees that did not draw a training row vote on it."),
    )


def count_axis(trees: int) -> axes.Spec:
    ends = 0.85, 1.25 * max(trees, 3)
    return axes.axis(_("trees"), ends, log=True, tickvals=[1, 3, 10, 30, 100, 300])


def error_chart(
    series: list[Series], single: Series, sizes: Ints, level: Series, note: str
) -> Chart:
    """The vote's errors as lines, each tree's own as a dot, and a level to judge the dots by."""
    trees = np.arange(1, sizes[-1] + 1)
    joined = sizes.searchsorted(trees)
    tip = Tip(single.name, {_("tree"): trees}, {_("error"): single.values})
    dots = Points(trees, single.values, color=MUTED, size=4, opacity=0.6, start=joined, tip=tip)
    worst = max(np.nan_to_num(each.values).max() for each in (*series, single, level))
    least = max(1.05 * worst, 0.05)
    top = min(axes.round_up(least), 0.6 if least < 0.6 else 1.03)
    x, y = count_axis(len(trees)), axes.axis("", (-0.02 * top, top), tickformat=".1~%")
    (left, right), at = 10 ** np.array(x["range"]), level.values  # a log axis has no −∞
    tip = Tip(level.name, shares={_("error"): at})
    dashes = Segments(left, at, right, at, color=level.color, dashed=True, tip=tip)
    return curves(
        _("Error"),
        x,
        y,
        trees,
        series,
        upto=sizes - 1,
        ahead=True,
        under=[dots, dashes],
        keys=[Key(single.name, MUTED, CIRCLE), Key(level.name, level.color, dashed=True)],
        alt=_("The vote's error as trees join, beside each tree's own."),
        note=note,
        span=3,
    )
