"""How the trees vote on one row."""

from math import ceil

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.maps import regions
from boundarylab.figures.marks import RING, Points
from boundarylab.figures.palette import ACCENT, CIRCLE, MUTED, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Scene
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import joined, listed, quoted, sentences, shorten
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
    under = regions(plane, forest.predict(plane.X), lambda: [vote_map(forest, plane)])
    dots = plane.dots(ids=plane.rows)
    where = plane.chart(_("Click a row"), under, over=[ring], dots=dots, span=4, name="rows")
    classes = problem.dataset.classes
    panels = [where, _vote_chart(votes, drew, classes), _running_shares(votes, classes)]
    return Scene(panels, caption=_caption(plane, row, votes, drew))


def _leaders(votes: Ints) -> list[int]:
    """The classes with any votes, the winner first."""
    counts = np.bincount(votes)
    return [code for code in np.argsort(-counts, kind="stable").tolist() if counts[code]]


def _vote_chart(votes: Ints, drew: Bools | None, classes: tuple[str, ...]) -> Chart:
    trees = np.arange(len(votes))
    across = 5 * ceil(len(votes) ** 0.5 / 5)
    down, along = np.divmod(trees, across)
    size = min(200 // across, 30)
    opacity = 1.0 if drew is None else np.where(drew, 0.3, 1.0)
    shape = class_shape(votes)
    marks = [Points(along, -down, color=votes, shape=shape, size=size, opacity=opacity, ids=trees)]
    texts = [_("Tree {number}: {name}", number=i + 1, name=classes[votes[i]]) for i in trees]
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
    alt = _("Votes: {votes}.", votes=joined(key.label for key in legend))
    if drew is not None:
        legend.append(Key(_("faint: drew this row"), MUTED, CIRCLE))
    note = _("One mark per tree. Click one to open its tree.")
    return Chart(_("Votes"), figure, marks, alt, span=4, legend=legend, note=note, name="trees")


def _running_shares(votes: Ints, classes: tuple[str, ...]) -> Chart:
    trees = np.arange(1, len(votes) + 1)
    shares = tally_votes(votes[:, None], len(classes), trees.tolist())[:, 0] / trees[:, None]
    names = {code: shorten(classes[code], 16) for code in _leaders(votes)[:MOST_LINES]}
    traces = [
        {
            "x": trees,
            "y": shares[:, code],
            "mode": "lines" if len(votes) > 1 else "markers",
            "line": {"color": code},
            "name": name,
            "hoverinfo": "name+x+y",
        }
        for code, name in names.items()
    ]
    figure = axes.figure(
        axes.axis(_("trees"), axes.padded([0, max(len(votes), 5)], 0.03)),
        axes.axis("", (-0.08, 1.08), tickformat=".0%", dtick=0.25, hoverformat=".1%"),
        traces,
        hovermode="x unified",
    )
    alt = _("Each class's share of the votes on this row, as trees join.")
    return Chart(
        _("Share of the votes so far"),
        figure,
        [],
        alt,
        span=4,
        legend=[Key(name, code) for code, name in names.items()],
        name="shares",
    )


def _caption(plane: Plane, row: int, votes: Ints, drew: Bools | None) -> str:
    classes, truth = plane.problem.dataset.classes, int(plane.problem.dataset.y[row])

    def count(some: Ints) -> str:
        counts, leaders = np.bincount(some), _leaders(some)
        parts = [
            _("{count} for {name}", count=counts[code], name=quoted(classes[code]))
            for code in leaders
        ]
        return listed(parts, quote=False, most=len(parts))

    counts = np.bincount(votes)
    winner = int(counts.argmax())
    about = _("Row {row} is a training row of class {name}.")
    if drew is None:
        about = _("Row {row} is a test row of class {name}.")
    answer = _("The forest answers {name}, which is wrong.")
    if winner == truth:
        answer = _("The forest answers {name}, which is right.")
    parts = [
        about.format(row=f"{row + 1:,}", name=quoted(classes[truth])),
        _("Votes: {votes}.", votes=count(votes)),
        _("A tied vote goes to the first class.") if (counts == counts.max()).sum() > 1 else "",
        answer.format(name=quoted(classes[winner])),
    ]
    if drew is None:
        return sentences(*parts)
    if drew.all():
        return sentences(*parts, _("Every tree drew this row, so it has no out-of-bag vote."))
    trees, cast = quantities.trees((~drew).sum()), count(votes[~drew])
    out = _("Out of bag, among the {trees} that never drew it: {votes}.", trees=trees, votes=cast)
    return sentences(*parts, out)
