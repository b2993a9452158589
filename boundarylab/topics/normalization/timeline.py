"""The main scene: five descents, step by step."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Line
from boundarylab.figures.scene import Axis, Chart, Scene, Score, Table, Words
from boundarylab.figures.scores import baseline_score
from boundarylab.locale.formats import percent
from engine.linear.ravine import Ravine

from .contest import COLORS, NAMES, NONE, STANDARD, Outcome
from .gallery import gallery
from .narration import captions, compact, standing

GAPS = (1e-10, 100.0)  # the range of the loss chart


def timeline(outcome: Outcome, shapes: list[Ravine], projected: bool = False) -> Scene:
    steps = outcome.race.steps
    labels = [f"step {step:,} of {steps[-1]:,}" for step in steps.tolist()]
    scores = [
        _score(outcome, STANDARD, "standardised"),
        _score(outcome, NONE, "unscaled"),
        baseline_score(outcome.contest.problem),
    ]
    return Scene(
        [gallery(outcome, shapes, projected), _losses(outcome), _standings(outcome)],
        Axis("Training step", steps.astype(float), labels, seconds=8),
        captions(outcome),
        scores,
    )


def _score(outcome: Outcome, lane: int, name: str) -> Score:
    problem = outcome.contest.problem
    return Score(
        f"{problem.judged_on} accuracy, {name}",
        [percent(share) for share in outcome.accuracy[:, lane].tolist()],
        [f"{wrong:,} wrong of {len(problem.scored):,}" for wrong in outcome.errors[:, lane]],
    )


def _losses(outcome: Outcome) -> Chart:
    race = outcome.race
    gaps = race.losses - outcome.contest.scaled_loss.lowest
    note = "Losses beyond the chart are drawn at its top." * bool(gaps.max() > GAPS[1])
    gaps = gaps.clip(1.5 * GAPS[0], GAPS[1] / 1.5)
    along = np.where(race.steps > 0, race.steps, np.nan)
    frames = np.arange(len(along))
    last_frames = np.searchsorted(race.steps, race.finished)
    marks = [
        Line(along, gap, upto=np.minimum(frames, last)[:, None], head=True, color=color)
        for gap, last, color in zip(gaps.T, last_frames, COLORS, strict=True)
    ]
    figure = axes.figure(
        axes.axis("step", (1, axes.round_up(1.1 * max(race.steps[-1], 9))), log=True),
        axes.axis("above minimum", GAPS, log=True),
    )
    alt = "For each scaling, how far the training loss is above its minimum, by step."
    return Chart("Training loss still to lose", figure, marks, alt, note=note, span=4, tall=1)


def _standings(outcome: Outcome) -> Table:
    race = outcome.race
    rows: list[list[Words]] = [["", "rate", "steps", outcome.contest.problem.judged_on]]
    for lane, name in enumerate(NAMES):
        steps = [standing(race, lane, frame) for frame in range(len(race.steps))]
        accuracy = [percent(share) for share in outcome.accuracy[:, lane].tolist()]
        rows.append([name, compact(race.rates[lane]), steps, accuracy])
    return Table("Steps to converge, and accuracy", rows, span=4, tall=1)
