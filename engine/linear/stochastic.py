"""Stochastic and mini-batch descent: each epoch visits every row once, in a fresh order."""

from collections import deque
from collections.abc import Callable, Iterator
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
Stops = dict[int, tuple[int, str]]  # for a run: after how many of a stretch's updates, and why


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
    kept = np.array(kept_steps(steps, settings.frames))
    runs = [_Run([Update.at_start(start)], deque([start], RECENT)) for _ in range(repeats)]
    current = np.stack([start] * repeats)
    plain = partial(plain_sweep, ledger=np.zeros((2, *current.shape)))
    sweep = blocked_sweep if _can_block(objective, settings, size) else plain

    for stretch in _stretches(objective, settings, size, repeats):
        first, count = stretch.first, len(stretch.rates)
        after = sweep(objective, current, stretch)
        counts = np.arange(1, count + 1)
        epoch_ends = counts[((first + counts) % per_epoch == 0) | (first + counts == steps)]
        ends, current = after(epoch_ends), after(counts[-1:])[0]
        stops = _runaways(after, current, count) | _arrivals(objective, settings, epoch_ends, ends)

        due = {*(kept[(kept > first) & (kept <= first + count)] - first).tolist()}
        wanted = sorted(due | {done for done, _ in stops.values() if done})
        updates = _updates(objective, stretch, after, np.array(wanted, dtype=np.intp))
        for r, run in enumerate(runs):
            if not run.stop:
                last, run.stop = stops.get(r, (count + 1, ""))
                own = [done for done in wanted if done == last or (done < last and done in due)]
                run.updates += [updates(wanted.index(done), r) for done in own]
                run.recent.extend(ends[-RECENT:, r])
        settings.report((first + count) / steps)
        if all(run.stop for run in runs):
            break
    return [
        (History.of(run.updates), run.stop or verdict(objective, start, run.recent, per_epoch > 1))
        for run in runs
    ]


def _stretches(
    objective: Objective, settings: Settings, size: int, repeats: int
) -> Iterator[Stretch]:
    """Shuffle the rows for each epoch and run, and hand them out in batches of `size`."""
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
        yield Stretch(first, rows, x, y, weights, settings.rates(done, per_epoch))


def _can_block(objective: Objective, settings: Settings, size: int) -> bool:
    """Blocks need one-row updates that are linear in the errors, and that cannot run away."""
    top_rate = settings.rates(np.zeros(1, dtype=np.intp), 1)[0]
    longest_move = top_rate * max(objective.design.max(), -objective.design.min())
    tame = top_rate * objective.l2[-1] < 0.5 and longest_move < RUNAWAY**0.5
    return size == 1 and not objective.sparse and tame


def _updates(
    objective: Objective, stretch: Stretch, after: Trail, counts: Ints
) -> Callable[[int, int], Update]:
    """Rebuild the updates that end at `counts`. Look one up by its place there and its run."""
    old, new = after(counts - 1), after(counts)
    gradients = stretch.gradient(objective, counts - 1, old)
    size = stretch.rows.shape[2]
    per_epoch = -(-objective.rows // size)

    def update(place: int, run: int) -> Update:
        index = int(counts[place]) - 1
        epoch, position = divmod(stretch.first + index, per_epoch)
        rows = stretch.rows[index, run, : objective.rows - position * size].copy()
        seen = epoch * objective.rows + position * size + len(rows)
        step, rate, g = stretch.first + index + 1, stretch.rates[index], gradients[place, run]
        return Update(step, seen, new[place, run], old[place, run], g, g, rate, rows)

    return update


def _runaways(after: Trail, final: Floats, count: int) -> Stops:
    """The runs that grew out of range within `count` updates, each at its last state in range."""
    if not np.isnan(final).any():
        return {}
    lost = np.isnan(after(np.arange(count + 1))[:, :, 0, 0])
    last = np.maximum(lost.argmax(axis=0) - 1, 0).tolist()
    return {run: (last[run], "diverged") for run in np.flatnonzero(lost[-1]).tolist()}


def _arrivals(objective: Objective, settings: Settings, epoch_ends: Ints, ends: Floats) -> Stops:
    """The runs that ended an epoch within the tolerance, each at the first such epoch."""
    if not (len(ends) and settings.stopping_tolerance):
        return {}
    worst = objective.violation(ends, objective.gradient(ends)).max(axis=(2, 3))
    latest_first = np.argwhere(worst < settings.stopping_tolerance)[::-1].tolist()
    return {run: (int(epoch_ends[epoch]), "converged") for epoch, run in latest_first}
