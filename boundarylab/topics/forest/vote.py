"""How the trees vote on one row."""

from math import ceil

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.charts import Series, line, lines
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.maps import neighbour_regions
from boundarylab.figures.marks import Points
from boundarylab.figures.palette import CIRCLE, MUTED, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Scene
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import fixed, joined, listed, quoted, sentences, shorten
from boundarylab.topics.tree.route import row_chart
from engine.arrays import Bools, Ints
from engine.trees import Ensemble, Forest
from engine.trees.segments import Numbers
from engine.trees.tree import shares_of

MOST_LINES = 5
MOST_CANDIDATES = 200


def closest_vote(forest: Ensemble, plane: Plane) -> int:
    """Of the scored rows on the map, the one on which the trees agree least."""
    problem = plane.problem
    rows = np.intersect1d(plane.rows, problem.scored)[:MOST_CANDIDATES]
    if not len(rows):
        return int(problem.scored[0])
    return int(rows[forest.predict_proba(problem.dataset.X[rows]).max(axis=1).argmin()])


def vote_scene(forest: Ensemble, plane: Plane, row: int) -> Scene:
    problem = plane.problem
    votes = forest.votes(problem.dataset.X[[row]])[:, 0].astype(np.intp)
    found = np.flatnonzero(problem.train == row)
    drew = forest.drew(int(found[0])) if len(found) and isinstance(forest, Forest) else None
    weights = forest.vote_weights
    under = neighbour_regions(plane, forest.predict(plane.X)) if plane.shows_neighbours else None
    place, classes = plane.place(np.array([row])), problem.dataset.classes
    panels = [
        row_chart(plane, [under or vote_map(forest, plane)], place, plane.note),
        _vote_chart(votes, weights, drew, classes),
        _running_shares(votes, weights, classes),
    ]
    return Scene(panels, caption=_caption(plane, row, votes, weights, drew))


def _is_weighted(weights: Numbers) -> bool:
    """A forest's votes are counted, where boosting's are added up."""
    return weights.dtype.kind == "f"


def tally(votes: Ints, weights: Numbers) -> dict[int, str]:
    """The sum of the votes for each class that has any, the winner first."""
    sums = np.bincount(votes, weights).tolist()
    codes = sorted(set(votes.tolist()), key=lambda code: (-round(sums[code], 9), code))
    # A narrow lead gets digits enough to show.
    leaders, digits = {round(sums[code], 9) for code in codes[:2]}, 3 * _is_weighted(weights)
    while len({fixed(each, digits) for each in leaders}) < len(leaders):
        digits += 1
    return {code: fixed(sums[code], digits) for code in codes}


def _vote_chart(
    votes: Ints, weights: Numbers, drew: Bools | None, classes: tuple[str, ...]
) -> Chart:
    trees = np.arange(len(votes))
    across = 5 * ceil(len(votes) ** 0.5 / 5)
    down, along = np.divmod(trees, across)
    size = np.maximum(min(200 // across, 30) * np.sqrt(weights / (weights.max() or 1)), 5).round()
    opacity = 1.0 if drew is None else np.where(drew, 0.3, 1.0)
    shape = class_shape(votes)
    marks = [Points(along, -down, color=votes, shape=shape, size=size, opacity=opacity, ids=trees)]
    text = _("Tree {number}: {name}")
    note, hint = _("One mark per tree."), _("Click one to open its tree.")
    if _is_weighted(weights):
        text = _("Tree {number}: {vote} for {name}")
        note, hint = _("One mark per tree, sized by its vote."), _("Click one to open its round.")
    texts = [
        text.format(number=number, name=classes[code], vote=fixed(weight))
        for number, (code, weight) in enumerate(zip(votes, weights.tolist(), strict=True), 1)
    ]
    figure = axes.figure(
        axes.hidden_axis((-0.7, across - 0.3), fixedrange=True),
        axes.hidden_axis((0.3 - max(5, down[-1] + 1), 0.7), fixedrange=True),
        [axes.hover(along, -down, texts)],
    )
    legend = [
        Key(f"{shorten(classes[code], 16)}: {total}", code, int(class_shape(code)))
        for code, total in list(tally(votes, weights).items())[:MOST_LINES]
    ]
    alt = _("Votes: {votes}.", votes=joined(key.label for key in legend))
    if drew is not None:
        legend.append(Key(_("faint: drew this row"), MUTED, CIRCLE))
    return Chart(
        _("Votes"), figure, marks, alt, span=4, legend=legend, note=note, hint=hint, name="trees"
    )


def _running_shares(votes: Ints, weights: Numbers, classes: tuple[str, ...]) -> Chart:
    trees = np.arange(1, len(votes) + 1)
    shares = shares_of((np.eye(len(classes))[votes] * weights[:, None]).cumsum(axis=0))
    traces = [
        line(Series(shorten(classes[code], 16), shares[:, code], code), trees)
        for code in list(tally(votes, weights))[:MOST_LINES]
    ]
    x = axes.axis(_("trees"), axes.padded([0, max(len(votes), 5)], 0.03))
    y = axes.axis("", (-0.08, 1.08), tickformat=".0%", dtick=0.25, hoverformat=".1%")
    alt = _("Each class's share of the votes on this row, as trees join.")
    return lines(_("Share of the votes so far"), x, y, traces, alt=alt, span=4, name="shares")


def _caption(plane: Plane, row: int, votes: Ints, weights: Numbers, drew: Bools | None) -> str:
    classes, truth = plane.problem.dataset.classes, int(plane.problem.dataset.y[row])

    def count(some: Bools | slice) -> str:
        parts = [
            _("{count} for {name}", count=total, name=quoted(classes[code]))
            for code, total in tally(votes[some], weights[some]).items()
        ]
        return listed(parts, quote=False, most=len(parts))

    counts = np.bincount(votes, weights).round(9)
    winner = int(counts.argmax())
    about = _("Row {row} is a training row of class {name}.")
    if row in plane.problem.test:
        about = _("Row {row} is a test row of class {name}.")
    answer = _("The vote goes to {name}, which is wrong.")
    if winner == truth:
        answer = _("The vote goes to {name}, which is right.")
    parts = [
        about.format(row=f"{row + 1:,}", name=quoted(classes[truth])),
        _("Votes: {votes}.", votes=count(slice(None))),
        _("A tied vote goes to the first class.") if (counts == counts.max()).sum() > 1 else "",
        answer.format(name=quoted(classes[winner])),
    ]
    if drew is None:
        return sentences(*parts)
    if drew.all():
        return sentences(*parts, _("Every tree drew this row, so it has no out-of-bag vote."))
    trees, answers = quantities.trees((~drew).sum()), count(~drew)
    out = _(
        "Out of bag, among the {trees} that never drew it: {votes}.", trees=trees, votes=answers
    )
    return sentences(*parts, out)
