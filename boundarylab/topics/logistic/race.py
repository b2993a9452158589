"""Batch, stochastic and mini-batch descent race from one start, against rows seen."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Prepared
from boundarylab.figures import axes, linear
from boundarylab.figures.marks import Line, Mark, Points, Segments, Text
from boundarylab.figures.palette import ACCENT, INK, MUTED, ROSE, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score
from boundarylab.figures.scores import baseline_score
from boundarylab.locale.formats import counted, fixed, percent
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import fit_logistic, fit_repeats

from .training import FRAMES, Plan, Training

RACERS = {
    "batch": ("batch", INK),
    "stochastic": ("stochastic", ACCENT),
    "minibatch": ("mini-batch", TEAL),
}
REPEATS = 10
WILD_LOSS = 10  # above this, a linear axis would flatten everything else


@dataclass(frozen=True, eq=False)
class Racer:
    name: str
    color: int
    runs: list[Training]  # one a seed; batch descent draws nothing at random, so has one

    def frames_at(self, seen: Ints, run: int = 0) -> Ints:
        """The latest kept state that had seen no more than these many rows."""
        return np.searchsorted(self.runs[run].fit.history.rows_seen, seen, side="right") - 1

    def errors_at(self, seen: Ints) -> Floats:
        """(frames, runs): the share of the scored rows that is wrong."""
        wrong = [run.on_scored[1][self.frames_at(seen, i)] for i, run in enumerate(self.runs)]
        return np.transpose(wrong) / len(self.runs[0].prepared.problem.scored)


def run_race(prepared: Prepared, plan: Plan, progress: Progress | None = None) -> list[Racer]:
    racers = []
    for index, (solver, (name, color)) in enumerate(RACERS.items()):
        own = replace(plan, solver=solver)
        arguments: dict[str, Any] = own.arguments(prepared) | {
            "frames": FRAMES,
            "progress": stage(progress, index, len(RACERS)),
        }
        if own.uses_few_rows:
            fits = fit_repeats(**arguments, repeats=REPEATS)
        else:
            fits = [fit_logistic(**arguments)]
        racers.append(Racer(name, color, [Training(prepared, own, fit) for fit in fits]))
    return racers


def race_scene(racers: list[Racer], plane: Plane) -> Scene:
    problem, plan = plane.problem, racers[0].runs[0].plan
    # Stochastic descent has the most states, and the others' updates are slotted in among them.
    seen = np.union1d(racers[1].runs[0].fit.history.rows_seen, plan.epochs * len(problem.train))
    errors = [racer.errors_at(seen) for racer in racers]
    scores = [
        Score(
            f"{racer.name}: {problem.judged_on} error",
            [percent(mean) for mean in each.mean(axis=1).tolist()],
            [f"± {100 * spread:.1f} over {REPEATS} seeds" for spread in each.std(axis=1, ddof=1)]
            if each.shape[1] > 1
            else "the same for any seed",
        )
        for racer, each in zip(racers, errors, strict=True)
    ]
    guess = baseline_score(problem)
    scores.append(Score(guess.label, percent(1 - problem.baseline), guess.detail))
    return Scene(
        [_map(racers, seen, plane), _losses(racers, seen), _spread(racers, errors, plane)],
        Axis("Rows seen", seen.astype(float), [f"{counted(n, 'row')} seen" for n in seen.tolist()]),
        _captions(racers, seen),
        scores,
    )


def _map(racers: list[Racer], seen: Ints, plane: Plane) -> Chart:
    borders = []
    for racer in racers:
        run = racer.runs[0]
        coefficients = run.fit.history.coefficients[racer.frames_at(seen)]
        tinted = linear.linear_map(plane, run.prepared.design, coefficients)
        borders.append(replace(tinted, ramp=(0.0,), color=racer.color, width=2.5, glide=False))
    return plane.chart("Three boundaries", over=borders, dots=plane.dots(opacity=0.55), span=5)


def _losses(racers: list[Racer], seen: Ints) -> Chart:
    marks = []
    for racer in racers:
        run = racer.runs[0]
        # A model stays as it is until its next update, so the curve is a staircase.
        loss = run.on_training[0][racer.frames_at(seen)]
        along = np.maximum(seen, 1)
        upto = 2 * np.arange(len(seen))[:, None]
        stairs = along.repeat(2)[1:], loss.repeat(2)[:-1]
        marks.append(Line(*stairs, upto=upto, head=True, color=racer.color))
    losses = np.concatenate([racer.runs[0].on_training[0] for racer in racers])
    wild = bool(losses.max() > WILD_LOSS)
    lowest = max(losses.min() / 2, 1e-3) if wild else 0.0
    figure = axes.figure(
        axes.axis("rows seen", (1, 1.1 * seen[-1]), log=True),
        axes.axis("log loss", (lowest, axes.round_up(1.02 * losses.max())), log=wild),
    )
    legend = [Key(racer.name, racer.color) for racer in racers]
    alt = "Each solver's training loss against the rows that it has seen."
    return Chart("Training loss", figure, marks, alt, legend=legend, span=7, tall=1)


def _spread(racers: list[Racer], errors: list[Floats], plane: Plane) -> Chart:
    problem = plane.problem
    guess = 100 * (1 - problem.baseline)
    marks: list[Mark] = [
        Segments(guess, -np.inf, guess, np.inf, color=ROSE, dashed=True),
        Text(guess, 2.3, "always guessing", color=MUTED, align="left", dx=5, size=11),
    ]
    for place, (racer, each) in enumerate(zip(racers, errors, strict=True)):
        offsets = 0.06 * (np.arange(each.shape[1]) - (each.shape[1] - 1) / 2)
        marks.append(Points(100 * each, place + offsets, color=racer.color, size=7, opacity=0.85))
    figure = axes.figure(
        axes.axis(f"{problem.judged_on} rows wrong (%)", (-2, 102)),
        axes.named_axis("", [racer.name for racer in racers]),
    )
    alt = "Each seeded run's error, beside that of always guessing the majority."
    return Chart(f"{REPEATS} seeded repeats: a dot a run", figure, marks, alt, span=7, tall=1)


def _captions(racers: list[Racer], seen: Ints) -> list[str]:
    standings = [
        (racer.name, run.fit.history.steps[at].tolist(), run.on_training[0][at].tolist())
        for racer in racers
        for run, at in [(racer.runs[0], racer.frames_at(seen))]
    ]
    lines = ["All three start from the same weights."]
    for frame in range(1, len(seen)):
        updates = ", ".join(f"{name} {steps[frame]:,}" for name, steps, _ in standings)
        leader, _, losses = min(standings, key=lambda standing: standing[2][frame])
        lines.append(
            f"Updates so far: {updates}. The lowest training loss, {fixed(losses[frame])}, is "
            f"{leader} descent's."
        )
    if diverged := [racer.name for racer in racers if racer.runs[0].fit.stop == "diverged"]:
        lines[-1] += f" The step is too large for {' and '.join(diverged)} descent."
    return lines
