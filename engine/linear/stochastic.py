"""Stochastic and mini-batch descent: each epoch visits every row once, in a fresh order."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from .descent import RECENT, verdict
from .history import History, Update, kept_steps
from .objective import Objective
from .settings import RUNAWAY, Settings
from .sweeps import BLOCK, Stretch, Trail, blocked_sweep, plain_sweep

STRETCH_CELLS = 1 << 19  # bounds the rows held ready, and so the time between progress reports


@dataclass
class _Run:
    updates: list[Update]
    recent: deque[Floats]  # where its last epochs ended
    stop: str = ""


@np.errstate(over="ignore", invalid="ignore")
def stochastic_descent(
    objective: Objective, start: Floats, settings: Settings, repeats: int
) -> list[tuple[History, str]]:
    """One run for each of the seeds `settings.seed`, `settings.seed + 1` and so on."""
    size = min(settings.batch_size, objective.rows) if settings.solver == "minibatch" else 1
    per_epoch = -(-objective.rows // size)
    steps = settings.budget(per_epoch)
    kept = kept_steps(steps, settings.frames)
    runs = [_Run([Update.at_start(start)], deque([start], RECENT)) for _ in range(repeats)]
    current = np.stack([start] * repeats)
    ledger = np.zeros((2, *current.shape))

    for first, rows, stretch in _stretches(objective, settings, size, repeats):
        count = len(rows)
        after = _sweep(objective, current, stretch, ledger)
        epoch_ends = [*range(per_epoch - first % per_epoch, count + 1, per_epoch)]
        if first + count == steps and count not in epoch_ends:
            epoch_ends.append(count)
        ends = np.array([after(done) for done in epoch_ends]).reshape(-1, *current.shape)
        stops = _early_stops(objective, settings, after, count, epoch_ends, ends)

        due = kept[bisect_right(kept, first) : bisect_right(kept, first + count)]
        for done in sorted({step - first for step in due} | {done for done, _ in stops.values()}):
            old, new, step = after(done - 1), after(done), first + done
            gradient, rate = stretch.gradient(objective, done - 1, old), stretch.rates[done - 1]
            epoch, position = divmod(step, per_epoch)
            seen = epoch * objective.rows + position * size
            used = rows[
                done - 1, :, : size if position else objective.rows - (per_epoch - 1) * size
            ]
            for r, run in enumerate(runs):
                ends_here = r in stops and stops[r][0] == done
                if not run.stop and done and (ends_here or step in due):
                    g = gradient[r]
                    run.updates.append(
                        Update(step, seen, new[r], old[r], g, g, rate, used[r].copy())
                    )
                if ends_here:
                    run.stop = run.stop or stops[r][1]
        for r, run in enumerate(runs):
            run.recent.extend(ends[-RECENT:, r])
        settings.report((first + count) / steps)
        if all(run.stop for run in runs):
            break
        current = after(count)
    return [
        (History.of(run.updates), run.stop or verdict(objective, start, run.recent, per_epoch > 1))
        for run in runs
    ]


def _stretches(
    objective: Objective, settings: Settings, size: int, repeats: int
) -> Iterator[tuple[int, Ints, Stretch]]:
    """The updates made so far, the next rows (steps, runs, batch), and those rows' numbers."""
    per_epoch = -(-objective.rows // size)
    steps = settings.budget(per_epoch)
    generators = [np.random.default_rng(settings.seed + run) for run in range(repeats)]
    table, targets = np.ascontiguousarray(objective.design.T), objective.targets.T.copy()
    # Each row's part in its batch's mean; 0 for the places that the last batch leaves empty.
    filled = (np.arange(per_epoch * size) < objective.rows).reshape(per_epoch, 1, size)
    parts = filled * objective.rows / filled.sum(axis=2, keepdims=True)

    outputs, width = objective.shape
    length = max(1, STRETCH_CELLS // (repeats * (size + outputs) * (width + outputs)))
    length -= length % BLOCK if length > BLOCK else 0
    waiting = np.empty((0, repeats, size), dtype=np.intp)
    for first in range(0, steps, length):
        done = np.arange(first, min(first + length, steps))
        if len(waiting) < len(done):
            epochs = -(-(len(done) - len(waiting)) // per_epoch)
            order = np.zeros((repeats, epochs, per_epoch * size), dtype=np.intp)
            order[..., : objective.rows] = np.arange(objective.rows)
            for generator, own in zip(generators, order[..., : objective.rows], strict=True):
                generator.permuted(own, axis=1, out=own)
            waiting = np.concatenate([waiting, order.reshape(repeats, -1, size).swapaxes(0, 1)])
        rows, waiting = waiting[: len(done)], waiting[len(done) :]
        weights = (objective.shares.take(rows) * parts.take(done % per_epoch, axis=0))[:, :, None]
        x, y = table.take(rows, axis=0), targets.take(rows, axis=0).mT
        yield first, rows, Stretch(x, y, weights, settings.rates(done, per_epoch))


def _sweep(objective: Objective, start: Floats, stretch: Stretch, ledger: Floats) -> Trail:
    one_row = stretch.x.shape[2] == 1
    if one_row and not objective.sparse and stretch.rates.max() * objective.l2[-1] < 0.5:
        after = blocked_sweep(objective, start, stretch)
        if np.abs(after(len(stretch.rates))).max() < RUNAWAY:
            return after
    return plain_sweep(objective, start, stretch, ledger)


def _early_stops(
    objective: Objective,
    settings: Settings,
    after: Trail,
    count: int,
    epoch_ends: list[int],
    ends: Floats,
) -> dict[int, tuple[int, str]]:
    """For each run that stops within a stretch of `count` updates: after how many, and why."""
    stops = {}

    def is_lost(run: int, done: int) -> bool:
        return not np.abs(after(done)[run]).max() < RUNAWAY

    for run in np.flatnonzero(~(np.abs(after(count)).max(axis=(1, 2)) < RUNAWAY)).tolist():
        stops[run] = bisect_left(range(1, count), True, key=partial(is_lost, run)), "diverged"
    if epoch_ends and settings.stopping_tolerance:
        worst = objective.violation(ends, objective.gradient(ends)).max(axis=(2, 3))
        for epoch, run in np.argwhere(worst < settings.stopping_tolerance)[::-1].tolist():
            stops[run] = epoch_ends[epoch], "converged"
    return stops
