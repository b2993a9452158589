"""Batch, stochastic and mini-batch descent from one start, compared by the rows they have seen."""

from dataclasses import replace

import numpy as np

from boundarylab.datasets.problem import Prepared
from boundarylab.figures import axes, linear, maps
from boundarylab.figures.charts import Series, curves
from boundarylab.figures.marks import Mark, Points, Segments, Text, Tip
from boundarylab.figures.palette import ACCENT, INK, MUTED, ROSE, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Scene, Score, Words, named
from boundarylab.figures.scores import baseline_score, guess_label
from boundarylab.locale import N_, _, quantities
from boundarylab.locale.formats import fixed, joined, listed, percent, sentences
from boundarylab.views.blocks import TextTable
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import fit_repeats

from .settings import REPEATS
from .training import Hyperparameters, TrainingRun, train

NAMES = (N_("batch"), N_("stochastic"), N_("mini-batch"))
COLORS = (INK, ACCENT, TEAL)
WILD_LOSS = 10  # above this, a linear axis would flatten everything else

Repeats = list[list[TrainingRun]]  # by solver, then by seed; batch descent needs only one


def repeat_solvers(
    prepared: Prepared, settings: Hyperparameters, progress: Progress | None = None
) -> Repeats:
    repeats = [[train(prepared, replace(settings, solver="batch"), stage(progress, 0, 3))]]
    for index, solver in enumerate(("stochastic", "minibatch"), 1):
        own, report = replace(settings, solver=solver), stage(progress, index, 3)
        fits = fit_repeats(**own.arguments(prepared), repeats=REPEATS, progress=report)
        repeats.append([TrainingRun(prepared, own, fit) for fit in fits])
    return repeats


def errors_table(repeats: Repeats) -> TextTable:
    problem, rows = repeats[0][0].problem, []
    errors = [[run.test_scores(run.fit.coefficients)[1] for run in runs] for runs in repeats]
    guessed = (problem.y_scored != problem.majority).sum()
    for name, each in zip([*map(_, NAMES), guess_label(problem)], [*errors, guessed], strict=True):
        wrong = np.resize(each, REPEATS)
        means = fixed(wrong.mean(), 1), percent(wrong.mean() / len(problem.scored))
        rows.append([name, *map("{:,}".format, wrong), *means])
    caption = _("Errors among {rows}, at the end of each run", rows=problem.scored_rows)
    return TextTable(["", *_run_names(REPEATS), _("mean"), _("error rate")], rows, caption=caption)


def _run_names(count: int) -> list[str]:
    return [_("run {number}", number=n + 1) for n in range(count)]


def race_scene(repeats: Repeats, plane: Plane) -> Scene:
    problem, firsts = plane.problem, [runs[0] for runs in repeats]
    # Stochastic descent has the most states, and the others' updates are slotted in among them.
    end = firsts[0].settings.epochs * len(problem.train)
    seen = np.union1d(firsts[1].fit.history.rows_seen, end)
    errors = [
        np.transpose([run.test_scores(_coefficients(run, seen))[1] for run in runs])
        / len(problem.scored)
        for runs in repeats
    ]
    label = _("{solver}: test error") if len(problem.test) else _("{solver}: training error")
    spread, scores = _("± {spread} over {count} runs"), []
    for name, each in zip(NAMES, errors, strict=True):
        detail: Words = _("the same in every run")
        if each.shape[1] > 1:
            deviations = 100 * each.std(axis=1, ddof=1)
            detail = [spread.format(spread=fixed(sd, 1), count=REPEATS) for sd in deviations]
        scores.append(Score(label.format(solver=_(name)), [*map(percent, each.mean(1))], detail))
    scores.append(replace(baseline_score(problem), value=percent(1 - problem.baseline)))
    borders = []
    for run, color in zip(firsts, COLORS, strict=True):
        tinted = linear.linear_map(plane, run.prepared.design, _coefficients(run, seen))
        borders.append(replace(maps.outline(tinted, color, 2.5), glide=False))
    dots, note = plane.dots(opacity=0.55), maps.outline_note(plane, plane.note)
    title = _("Three boundaries, in run 1")
    boundaries = plane.chart(title, over=borders, dots=dots, note=note, span=5)
    losses = np.array([run.fit.history.losses[_frames(run, seen)] for run in firsts])
    labels = [_("{rows} seen", rows=quantities.rows(count)) for count in seen.tolist()]
    return Scene(
        named(map=boundaries, loss=_losses(losses, seen), runs=_spread(errors, plane)),
        Axis(_("Rows seen"), seen.astype(float), labels),
        _captions(firsts, losses, seen),
        scores,
    )


def _frames(run: TrainingRun, seen: Ints) -> Ints:
    """The latest kept states that had seen no more than these many rows."""
    return np.searchsorted(run.fit.history.rows_seen, seen, side="right") - 1


def _coefficients(run: TrainingRun, seen: Ints) -> Floats:
    return run.fit.history.coefficients[_frames(run, seen)]


def _losses(losses: Floats, seen: Ints) -> Chart:
    wild = bool(losses.max() > WILD_LOSS)
    lowest = max(losses.min() / 2, 1e-3) if wild else 0.0
    # A model stays as it is until its next update, so each curve is a staircase.
    stairs = losses.repeat(2, axis=1)[:, :-1]
    return curves(
        _("Training loss, in run 1"),
        axes.axis(_("rows seen"), (1, 1.1 * seen[-1]), log=True),
        axes.axis(_("log loss"), (lowest, axes.round_up(1.02 * losses.max())), log=wild),
        np.maximum(seen, 1).repeat(2)[1:],
        list(map(Series, map(_, NAMES), stairs, COLORS)),
        upto=2 * np.arange(len(seen)),
        alt=_("Each solver's training loss against the rows that it has seen."),
        span=7,
        tall=1,
    )


def _spread(errors: list[Floats], plane: Plane) -> Chart:
    guess, name = 100 * (1 - plane.problem.baseline), guess_label(plane.problem)
    tip = Tip(name, shares={_("wrong"): guess / 100})
    marks: list[Mark] = [
        Segments(guess, -np.inf, guess, np.inf, color=ROSE, dashed=True, tip=tip),
        Text(guess, 2.3, name, color=MUTED, align="left", dx=5),
    ]
    for k, (color, each) in enumerate(zip(COLORS, errors, strict=True)):
        up = k + 0.06 * (np.arange(each.shape[1]) - (each.shape[1] - 1) / 2)
        tip = Tip(_run_names(len(up)), shares={_("wrong"): each})
        marks.append(Points(100 * each, up, color=color, size=7, opacity=0.85, tip=tip))
    title = _("wrong, in % of {rows}", rows=plane.problem.scored_rows)
    figure = axes.figure(axes.axis(title, (-2, 102)), axes.named_axis("", list(map(_, NAMES))))
    alt = _("Each run's error, beside that of always guessing the majority.")
    return Chart(_("One dot per run; the table lists them"), figure, marks, alt, span=7, tall=1)


def _captions(runs: list[TrainingRun], losses: Floats, seen: Ints) -> list[str]:
    names, lines = list(map(_, NAMES)), [_("All three start from the same weights.")]
    steps = np.array([run.fit.history.steps[_frames(run, seen)] for run in runs])
    for counts, now in zip(steps.T[1:].tolist(), losses.T[1:], strict=True):
        lowest = fixed(now.min())
        leaders = [name for name, loss in zip(names, now, strict=True) if fixed(loss) == lowest]
        updates, solvers = (
            joined(map("{} {:,}".format, names, counts)),
            listed(leaders, quote=False),
        )
        text = _("Updates shown: {updates}. Lowest training loss: {solvers}, at {loss}.")
        lines.append(text.format(updates=updates, solvers=solvers, loss=lowest))
    if diverged := [n for n, run in zip(names, runs, strict=True) if run.fit.stop == "diverged"]:
        warning = _("The steps are too large for: {solvers}.", solvers=joined(diverged))
        lines[-1] = sentences(lines[-1], warning)
    return lines
