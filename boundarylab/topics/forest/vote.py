"""How the trees vote on one row."""

from math import ceil

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.maps import regions
from boundarylab.figures.marks import RING, Line, Mark, Points, Text
from boundarylab.figures.palette import ACCENT, CIRCLE, MUTED, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Scene
from boundarylab.locale.formats import counted, listed, quoted, shorten
from engine.arrays import Bools, Ints
from engine.trees import Forest, tally_votes

MOST_LINES = 5
MOST_CANDIDATES = 200


def closest_vote(forest: Forest, plane: Plane) -> int:
    """Of the scored rows on the map, the one on which the trees agree least."""
    problem = plane.problem
    rows = np.intersect1d(plane.rows, problem.scored)[:MOST_CANDIDATES]
    if not len(rows):
        return int(problem.scored[0])
    return int(rows[forest.predict_proba(problem.dataset.X[rows]).max(axis=1).argmin()])


def vote_scene(forest: Forest, plane: Plane, row: int) -> Scene:
    problem = plane.problem
    votes = forest.votes(problem.dataset.X[[row]])[:, 0].astype(np.intp)
    (place,) = np.nonzero(problem.train == row)
    drew = forest.drew(int(place[0])) if len(place) else None
    ring = Points(*plane.place(np.array([row])), color=ACCENT, hollow=RING, size=24)
    where = plane.chart(
        "Click a row",
        regions(plane, forest.predict(plane.X), lambda: [vote_map(forest, plane)]),
        over=[ring],
        dots=plane.dots(ids=plane.rows),
        span=4,
        name="rows",
    )
    classes = problem.dataset.classes
    panels = [where, _ballots(votes, drew, classes), _running_shares(votes, classes)]
    return Scene(panels, caption=_caption(plane, row, votes, drew))


def _leaders(votes: Ints) -> list[int]:
    """The classes with any votes, the winner first."""
    counts = np.bincount(votes)
    return [code for code in np.argsort(-counts, kind="stable").tolist() if counts[code]]


def _ballots(votes: Ints, drew: Bools | None, classes: tuple[str, ...]) -> Chart:
    trees = np.arange(len(votes))
    across = 5 * ceil(len(votes) ** 0.5 / 5)
    down, along = np.divmod(trees, across)
    size = min(200 // across, 30)
    opacity = 1.0 if drew is None else np.where(drew, 0.3, 1.0)
    marks = [
        Points(
            along,
            -down,
            color=votes,
            shape=class_shape(votes),
            size=size,
            opacity=opacity,
            ids=trees,
        )
    ]
    texts = [f"Tree {tree + 1}: {classes[vote]}" for tree, vote in enumerate(votes.tolist())]
    figure = axes.figure(
        axes.hidden_axis((-0.7, across - 0.3), fixedrange=True),
        axes.hidden_axis((0.3 - max(across, down[-1] + 1), 0.7), fixedrange=True),
        [axes.hover(along, -down, texts)],
    )
    counts = np.bincount(votes)
    legend = [
        Key(f"{shorten(classes[code], 16)}: {counts[code]}", code, int(class_shape(code)))
        for code in _leaders(votes)[:MOST_LINES]
    ]
    alt = "Votes: " + ", ".join(key.label for key in legend)
    if drew is not None:
        legend.append(Key("faint: drew this row", MUTED, CIRCLE))
    note = "One mark a tree. Click one to open its tree."
    return Chart("Votes", figure, marks, alt, span=4, legend=legend, note=note, name="trees")


def _running_shares(votes: Ints, classes: tuple[str, ...]) -> Chart:
    trees = np.arange(1, len(votes) + 1)
    shares = tally_votes(votes[:, None], len(classes), trees.tolist())[:, 0] / trees[:, None]
    marks: list[Mark] = []
    for rank, code in enumerate(_leaders(votes)[:MOST_LINES]):
        marks.append(Line(trees, shares[:, code], color=code, head=True))
        if rank < 2:
            name, end = shorten(classes[code], 16), float(shares[-1, code])
            dy = 14 if rank else -14
            marks.append(Text(len(votes), end, name, color=code, align="right", dy=dy, bold=True))
    figure = axes.figure(
        axes.axis("trees", axes.padded([0, max(len(votes), 5)], 0.03)),
        axes.axis("", (-0.08, 1.08), tickformat=".0%", dtick=0.25),
    )
    figure["layout"]["margin"]["l"] = 38
    alt = "Each class's share of the votes on this row, as trees join."
    return Chart("Share of the votes so far", figure, marks, alt, span=4)


def _caption(plane: Plane, row: int, votes: Ints, drew: Bools | None) -> str:
    classes, truth = plane.problem.dataset.classes, int(plane.problem.dataset.y[row])

    def count(some: Ints) -> str:
        counts, leaders = np.bincount(some), _leaders(some)
        parts = [f"{counts[code]} for {quoted(classes[code])}" for code in leaders]
        return listed(parts, quote=False, most=3)

    counts = np.bincount(votes)
    winner = int(counts.argmax())
    tied = "A tie goes to the first class, so the" if (counts == counts.max()).sum() > 1 else "The"
    caption = (
        f"Row {row + 1:,} is a {'test' if drew is None else 'training'} row of class "
        f"{quoted(classes[truth])}. Votes: {count(votes)}. {tied} forest answers "
        f"{quoted(classes[winner])}, which is {'right' if winner == truth else 'wrong'}."
    )
    if drew is None:
        return caption
    if drew.all():
        return f"{caption} Every tree drew this row, so it has no out-of-bag vote."
    strangers = counted(int((~drew).sum()), "tree")
    return f"{caption} Out of bag, among the {strangers} that never drew it: {count(votes[~drew])}."
