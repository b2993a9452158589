"""The main scene: the vote, the newest tree and the errors, as the trees join."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.maps import regions
from boundarylab.figures.marks import Line, Mark, Points, Segments
from boundarylab.figures.palette import CIRCLE, INK, MUTED, TEAL, TEST
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score
from boundarylab.figures.scores import baseline_score
from boundarylab.locale.formats import counted, percent
from engine.arrays import Floats, Ints, Progress
from engine.trees import ErrorCurve, tally_votes

from . import maps
from .training import Grown

SECONDS_A_FRAME = 0.45


def timeline(grown: Grown, plane: Plane, progress: Progress | None = None) -> Scene:
    forest, sizes = grown.forest, grown.sizes.tolist()
    draws, distinct = [], []
    for frame, size in enumerate(sizes):
        if progress:
            progress(frame / len(sizes))
        sample = forest.bootstrap(size - 1)
        draws.append(maps.on_drawn_rows(plane, sample))
        distinct.append(int(np.count_nonzero(sample)))
    newest = maps.tree_maps([forest.tree(size - 1) for size in sizes], plane)
    predicted = tally_votes(forest.votes(plane.X), forest.classes, sizes).argmax(axis=-1)
    panels = [
        plane.chart(
            [f"Vote of {counted(size, 'tree')}" for size in sizes],
            regions(plane, predicted, lambda: [vote_map(forest, plane, sizes)]),
            predicted,
            dots=plane.dots(ids=plane.rows),
            span=5,
            note=plane.note or "The fainter the tint, the closer the vote.",
        ),
        maps.sample_chart(
            plane, [f"Tree {size} alone" for size in sizes], newest, np.array(draws), span=4
        ),
        _errors(grown),
    ]
    labels = [f"{size} of {counted(forest.trees, 'tree')}" for size in sizes]
    axis = Axis("Trees", grown.sizes.astype(float), labels, seconds=SECONDS_A_FRAME * len(sizes))
    captions = [_caption(grown, *each) for each in zip(sizes, distinct, strict=True)]
    return Scene(panels, axis, captions, _scores(grown))


def _average_tree(curve: ErrorCurve, trees: int) -> float:
    errors = curve.single[:trees]
    known = errors[~np.isnan(errors)]
    return float(known.mean()) if len(known) else np.nan


def _accuracy(name: str, curve: ErrorCurve, sizes: Ints) -> Score:
    errors, rows = curve.forest[sizes - 1].tolist(), curve.scored[sizes - 1].tolist()
    details = [
        f"{round(error * count):,} wrong of {count:,}" if count else "no row yet"
        for error, count in zip(errors, rows, strict=True)
    ]
    return Score(f"{name} accuracy", [percent(1 - error) for error in errors], details)


def _scores(grown: Grown) -> list[Score]:
    problem, sizes = grown.problem, grown.sizes
    alone = [percent(1 - _average_tree(grown.unseen, size)) for size in sizes.tolist()]
    return [
        _accuracy(problem.judged_on, grown.judged, sizes),
        baseline_score(problem),
        _accuracy("out-of-bag", grown.out_of_bag, sizes),
        Score("one tree alone", alone, f"mean {grown.unseen_name} accuracy"),
    ]


def _caption(grown: Grown, size: int, distinct: int) -> str:
    forest, curve = grown.forest, grown.unseen
    drew = (
        f"Tree {size} drew {counted(forest.rows, 'row')}, {distinct:,} of them different, and left "
        f"{forest.training_rows - distinct:,} out of bag."
    )
    together, alone = float(curve.forest[size - 1]), _average_tree(curve, size)
    if np.isnan(together):
        return drew
    rows = f"the {grown.unseen_name} rows"
    if size == 1:
        return f"{drew} It gets {percent(alone)} of {rows} wrong."
    ties = " A tied vote goes to the first class." * (size == 2)
    return (
        f"{drew} On average a tree gets {percent(alone)} of {rows} wrong; "
        f"the vote of {size} gets {percent(together)} wrong.{ties}"
    )


def _errors(grown: Grown) -> Chart:
    trees, shown = np.arange(1, grown.forest.trees + 1), grown.sizes[:, None]
    curves: dict[str, tuple[Floats, int]] = {"out of bag": (grown.out_of_bag.forest, TEAL)}
    if len(grown.problem.test):
        curves["test"] = grown.judged.forest, TEST
    single = grown.unseen.single
    average = np.array([[_average_tree(grown.unseen, size)] for size in grown.sizes.tolist()])
    ends = 0.85, 1.25 * max(len(trees), 3)
    joined = grown.sizes.searchsorted(trees)
    marks: list[Mark] = [
        Points(trees, single, color=MUTED, size=4, opacity=0.6, start=joined),
        Segments(ends[0], average, ends[1], average, color=INK, dashed=True),
    ]
    for errors, color in curves.values():
        marks.append(Line(trees, errors, color=color, opacity=0.2, width=1.5))
        marks.append(Line(trees, errors, upto=shown - 1, head=True, color=color))
    worst = np.nan_to_num([single, *(errors for errors, _ in curves.values())]).max()
    top = min(axes.round_up(max(1.05 * worst, 0.05)), 1.03)
    ticks = [1, 3, 10, 30, 100, 300]
    along = axes.axis("trees", ends, log=True, tickvals=ticks)
    figure = axes.figure(along, axes.axis("", (-0.02 * top, top), tickformat=".1~%"))
    figure["layout"]["margin"]["l"] = 38
    legend = [Key(name, color) for name, (_, color) in curves.items()]
    legend += [Key("each tree", MUTED, CIRCLE), Key("their mean", INK, dashed=True)]
    alt = f"The vote's error, {' and '.join(curves)}, as trees join, beside each tree's own."
    note = "Out of bag: each training row is judged only by the trees that did not draw it."
    return Chart("Error", figure, marks, alt, span=3, legend=legend, note=note)
