"""The main scene: fold by fold, the four models' maps above their scores."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import HOLLOW, Mark, Points, Segments, Text
from boundarylab.figures.palette import ACCENT, CIRCLE, FAINT, GOLD, INK, MUTED, ROSE, TEAL
from boundarylab.figures.scene import Axis, Chart, Key, Panel, Scene, Score
from boundarylab.locale.formats import counted, listed, shorten
from engine.trees import Forest

from .trials import MEASURES
from .verdict import BASELINE, IN_PROSE, NAMES, SHOWN_ORDER, Standings, verdict

COLORS = dict(zip(SHOWN_ORDER, (ACCENT, ROSE, GOLD, TEAL, MUTED), strict=True))
SHORT_NAMES = dict(
    zip(SHOWN_ORDER, ("logistic", "lifted", "tree", "forest", "baseline"), strict=True)
)
FAIR_TREES = 50
TICK_STEPS = (0.001, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20)


def timeline(standings: Standings, maps: list[Panel]) -> Scene:
    folds = standings.rounds.folds
    labels = [*(f"fold {fold + 1} of {folds}" for fold in range(folds)), "final fit"]
    captions = [_caption(standings, fold) for fold in range(folds)]
    return Scene(
        [*maps, *(_spread(standings, measure) for measure in MEASURES)],
        Axis("Fold", np.arange(1.0, folds + 2), labels, seconds=1.2 * min(folds, 6)),
        [*captions, verdict(standings) + _limits(standings)],
        _headline(standings),
    )


def _limits(standings: Standings) -> str:
    """Trees that were kept few or small, to be quick, may not have shown their best."""
    forests = [fit.model for fit in standings.trials["forest"].fits]
    if not forests or not isinstance(forest := forests[0], Forest):
        return ""
    few = forest.trees < FAIR_TREES and standings.leader != "forest"
    leaf = forest.settings.min_leaf
    return (
        f" The forest has only {forest.trees} trees, and may gain from more." * few
        + f" Leaves hold at least {leaf} rows (see More)." * (leaf > 1)
    )


def _caption(standings: Standings, fold: int) -> str:
    problem, measure = standings.rounds.problems[fold], standings.measure
    scores = {
        code: trial.scores[standings.judged_by][fold] for code, trial in standings.entered.items()
    }
    line = (
        f"Fold {fold + 1}: each model is prepared, tuned and fitted on "
        f"{counted(len(problem.train), 'row')}, then scored on the {len(problem.test):,} held out."
    )
    best = (max if measure.higher_is_better else min)(scores.values())
    winners = [IN_PROSE[code] for code, score in scores.items() if abs(score - best) < 1e-12]
    if not winners:
        return line
    who = "all alike" if len(winners) == len(scores) else listed(winners, quote=False)
    return f"{line} Best {measure.name} this time: {who} ({measure.spell(best)})."


def _headline(standings: Standings) -> list[Score]:
    measure, by, final = standings.measure, standings.judged_by, standings.rounds.final
    seen = [*range(1, standings.rounds.folds + 1), standings.rounds.folds]
    leader, baseline = standings.trials[standings.leader], standings.trials[BASELINE]
    detail = [f"mean {measure.name} of {counted(folds, 'fold')}" for folds in seen]
    guess = f"always guessing “{shorten(final.dataset.classes[final.majority], 20)}”"
    scores = [
        Score(label, [measure.spell(trial.mean(by, folds)) for folds in seen], detail)
        for label, trial in (
            (f"best overall: {NAMES[standings.leader].lower()}", leader),
            ("guessing the class shares" if by == "loss" else guess, baseline),
        )
    ]
    if len(final.test):
        values = ["…"] * standings.rounds.folds + [measure.spell(leader.scores[by][-1])]
        rows = counted(len(final.test), "test row")
        scores.append(Score(f"{SHORT_NAMES[standings.leader]}, final fit", values, f"on {rows}"))
    return scores


def _spread(standings: Standings, code: str) -> Chart:
    """A line for each model: a dot a fold, and their mean with one deviation either side."""
    measure, folds, entered = MEASURES[code], standings.rounds.folds, standings.entered
    scores = np.array([trial.by_fold(code) for trial in entered.values()])
    lines = np.array([len(SHOWN_ORDER) - 1.0 - SHOWN_ORDER.index(name) for name in entered])
    colors = np.array([COLORS[name] for name in entered])
    seen = [*range(1, folds + 1), folds]
    means = np.array([[trial.mean(code, n) for trial in entered.values()] for n in seen])
    spreads = np.array([[trial.deviation(code, n) for trial in entered.values()] for n in seen])

    low, high = axes.rounded(axes.padded(scores))
    low, high = max(low, 0), high if code == "loss" else min(high, 1)
    width = high - low
    reach = [(means + side * np.nan_to_num(spreads)).clip(low, high) for side in (-1, 1)]
    marks: list[Mark] = [
        Segments(low, lines, high, lines, color=FAINT, width=1),
        Segments(reach[0], lines, reach[1], lines, color=colors, width=9, opacity=0.25),
        Points(
            scores.ravel(),
            (lines[:, None] + np.linspace(0.16, -0.16, folds)).ravel(),
            color=colors.repeat(folds),
            size=5,
            hollow=HOLLOW,
            start=np.tile(np.arange(folds), len(lines)),
        ),
        Segments(means, lines - 0.3, means, lines + 0.3, color=colors, width=3),
        Text(
            high + 0.42 * width,
            lines,
            [[measure.spell(mean) for mean in row] for row in means.tolist()],
            align="right",
            color=INK,
            bold=code == standings.judged_by,
        ),
    ]
    step = next(step for step in TICK_STEPS if width < 3.1 * step)
    ticks = step * np.arange(np.ceil(low / step - 1e-9), high / step + 1e-9)
    across = axes.axis(
        "",
        (low - 0.06 * width, high + 0.43 * width),
        tickvals=ticks,
        tickformat=".3~%" if measure.is_share else ".3~r",
    )
    figure = axes.figure(across, axes.named_axis("", list(SHORT_NAMES.values())[::-1]))
    alt = f"Each model's {measure.name} in each fold, with the mean and the standard deviation."
    first = code == next(iter(MEASURES))
    legend = [Key("a fold", MUTED, CIRCLE, HOLLOW)] * first
    notes = {
        "accuracy": "Bars: the mean ± one deviation.",
        "balanced": "Each class counts equally.",
        "auc": "0.5 is guessing; 1 is perfect ranking.",
        "loss": "Lower is better. Sure mistakes cost most.",
    }
    return Chart(measure.title, figure, marks, alt, legend=legend, note=notes[code], span=3, tall=1)
