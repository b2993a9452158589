"""The main scene: fold by fold, the models' maps above their scores."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures import axes
from boundarylab.figures.marks import HOLLOW, Mark, Points, Segments, Text, Tip
from boundarylab.figures.palette import ACCENT, CIRCLE, FAINT, GOLD, INK, MUTED, ROSE, TEAL
from boundarylab.figures.plane import Plane, class_keys
from boundarylab.figures.scene import Axis, Chart, Key, Panel, Scene, Score
from boundarylab.figures.scores import guess_label
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, sentences, shorten
from engine.arrays import Floats

from .measures import MEASURES
from .results import Rounds
from .verdict import Standings, verdict

COLORS = (ACCENT, ROSE, GOLD, TEAL, INK)
TICK_STEPS = (0.001, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20)


def timeline(standings: Standings, maps: list[Panel], plane: Plane) -> Scene:
    folds = len(standings.rounds.folds)
    labels = [_("fold {fold} of {count}", fold=fold + 1, count=folds) for fold in range(folds)]
    by_round = {_(each.name): each.by_round[standings.by] for each in standings.rows}
    captions = [_caption(standings, by_round, fold) for fold in range(folds)]
    return Scene(
        [
            *_annotated(maps, plane, standings.rounds.final),
            *(_spread(standings, measure) for measure in MEASURES),
        ],
        Axis(
            _("Fold"),
            np.arange(1.0, folds + 2),
            [*labels, _("final fit")],
            seconds=1.2 * min(folds, 6),
        ),
        [*captions, sentences(verdict(standings), _sampling(standings.rounds))],
        _headline(standings),
        story="compare",
    )


def _sampling(rounds: Rounds) -> str:
    said = _(
        "The folds and the final fits use a random {rows} of the {total} training rows. More rows "
        "help flexible models most.",
        rows=len(rounds.final.train),
        total=len(rounds.whole.train),
    )
    return said if rounds.is_sample else ""


def _annotated(maps: list[Panel], plane: Plane, final: Problem) -> list[Panel]:
    """The maps are small, so what holds for all of them is said once, a part under each."""
    dataset = plane.problem.dataset
    across, up = [*(dataset.names[j] for j in plane.columns), dataset.target][:2]
    if plane.shows_neighbours:
        colour = _("Colour: the usual answer nearby.")
    elif plane.meaning:
        colour = _("Slices: the rest at typical values.")
    else:
        colour = _("Each map is the whole model.")
    drawn = np.isin(plane.rows, np.append(final.train, final.test)).sum()
    notes = [
        colour,
        _("{across} across, {up} up", across=shorten(across, 18), up=shorten(up, 16)),
        _("Hollow: held out. Ring: wrong."),
        _("{drawn} of {rows} rows are drawn.", drawn=drawn, rows=len(dataset.y)),
    ]
    maps = [replace(each, span=12 / len(maps)) for each in maps]
    charts = [k for k, each in enumerate(maps) if isinstance(each, Chart)]
    for k, note in zip(charts, notes, strict=False):
        maps[k] = replace(maps[k], note=note)
    maps[charts[-1]] = replace(maps[charts[-1]], legend=class_keys(dataset.classes))
    return maps


def _caption(standings: Standings, by_round: dict[str, Floats], fold: int) -> str:
    problem, measure = standings.rounds.folds[fold], standings.measure
    line = ngettext(
        "Fold {fold}: each model is prepared, tuned and fitted on {count} row, then scored on "
        "the {held} held out.",
        "Fold {fold}: each model is prepared, tuned and fitted on {count} rows, then scored on "
        "the {held} held out.",
        len(problem.train),
        fold=fold + 1,
        held=len(problem.test),
    )
    scores = {name: measure.sign * each[fold] for name, each in by_round.items()}
    best = max(scores.values())
    winners = [name for name, score in scores.items() if abs(score - best) < 1e-12]
    if not winners:
        outcome = _("This fold lacks a class, so it has no {measure} of its own.")
    elif len(winners) == len(scores):
        outcome = _("All have the same {measure} this time, {best}.")
    else:
        outcome = _("Best {measure} this time: {models} ({best}).")
    places = {"measure": _(measure.name), "best": measure.spell(measure.sign * best)}
    return sentences(line, outcome.format(models=winners and listed(winners), **places))


def _headline(standings: Standings) -> list[Score]:
    measure, rounds, leader = standings.measure, standings.rounds, standings.leader
    held_out = np.cumsum([len(fold.test) for fold in rounds.folds]).tolist()
    detail = [
        ngettext(
            "{measure} on {count} held-out row",
            "{measure} on {count} held-out rows",
            rows,
            measure=_(measure.name),
        )
        for rows in [*held_out, rounds.rows]
    ]
    guess = _("guessing the class shares") if standings.by == "loss" else guess_label(rounds.final)
    best = _("best overall: {model}", model=_(leader.name))
    if standings.unfinished:
        best = _("best so far: {model}", model=_(leader.name))
    scores = [
        Score(label, [measure.spell(score) for score in result.running[standings.by]], detail)
        for label, result in ((best, leader), (guess, standings.baseline))
    ]
    if tested := len(rounds.final.test):
        values = ["…"] * len(rounds.folds) + [measure.spell(leader.by_round[standings.by][-1])]
        rows = ngettext("on {count} test row", "on {count} test rows", tested)
        scores.append(Score(_("final fit: {model}", model=_(leader.name)), values, rows))
    return scores


def _spread(standings: Standings, code: str) -> Chart:
    """A line for each model: a dot a fold, and a stroke at the score over the folds so far."""
    measure, folds, results = MEASURES[code], len(standings.rounds.folds), standings.rows
    scores = np.array([each.by_round[code][:-1] for each in results])
    running = np.array([each.running[code] for each in results]).T
    lines = np.arange(len(results), dtype=float)[::-1]
    colors = np.array(
        [*(color for color, _each in zip(cycle(COLORS), standings.fitted, strict=False)), MUTED]
    )

    low, high = axes.rounded(axes.padded(np.append(scores, running)))
    low, high = max(low, 0), high if code == "loss" else min(high, 1)
    width = high - low
    models = [_(each.name) for each in results]
    in_folds = [
        _("{model}, fold {fold}: {score}", model=model, fold=fold, score=measure.spell(score))
        for model, row in zip(models, scores.tolist(), strict=True)
        for fold, score in enumerate(row, 1)
    ]
    marks: list[Mark] = [
        Segments(low, lines, high, lines, color=FAINT, width=1),
        Points(
            scores.ravel(),
            (lines[:, None] + np.linspace(0.16, -0.16, folds)).ravel(),
            color=colors.repeat(folds),
            size=5,
            hollow=HOLLOW,
            start=np.tile(np.arange(folds), len(lines)),
            tip=Tip(in_folds),
        ),
        Segments(running, lines - 0.3, running, lines + 0.3, color=colors, width=3),
        Text(
            high + 0.5 * width,
            lines,
            [[measure.spell(score) for score in row] for row in running.tolist()],
            align="right",
            color=INK,
            bold=code == standings.by,
        ),
    ]
    step = next(step for step in TICK_STEPS if width < 3.1 * step)
    ticks = step * np.arange(np.ceil(low / step - 1e-9), high / step + 1e-9)
    across = axes.axis(
        "",
        (low - 0.06 * width, high + 0.51 * width),
        tickvals=ticks,
        tickformat=".3~%" if measure.is_share else ".3~r",
    )
    names = axes.named_axis("", models[::-1], longest=12)
    alt = _("Each model's {measure} in each fold, and over all of them.", measure=_(measure.name))
    legend = [Key(_("a fold"), MUTED, CIRCLE, HOLLOW)] * (code == next(iter(MEASURES)))
    figure, note = axes.figure(across, names), _(measure.note)
    return Chart(
        _(measure.title), figure, marks, alt, legend=legend, note=note, span=3, tall=1, name=code
    )
