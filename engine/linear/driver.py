"""The loop around every solver: it keeps the frames, reports progress and decides when to stop."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..arrays import Floats, Ints
from ..frames import kept_steps
from .history import History, Update, read_only
from .link import log_losses
from .objective import Objective
from .settings import RUNAWAY, SolverSettings

ALL_ROWS: Ints = np.empty(0, dtype=np.intp)
RUNAWAY_SQUARED = RUNAWAY**2
REPORT_PRODUCTS = 100_000  # about this much arithmetic passes between two reports of progress


@dataclass(frozen=True, eq=False)
class Runs:
    """What is kept of one run, or of a stack of runs that advanced together."""

    objective: Objective
    settings: SolverSettings
    updates: dict[int, Update]  # by step: those for the frames, and each run's last
    frames: list[int]  # the steps to play back, as far as any run came
    last_steps: list[int]
    stops: list[str]  # "converged", "budget" or "diverged"

    def history(self, run: int) -> History:
        objective, last = self.objective, self.last_steps[run]
        steps = np.array([*(step for step in self.frames if step < last), last])
        updates = [self.updates[step] for step in steps]
        stacks = np.array([(u.new, u.old, u.gradient, u.direction) for u in updates])
        own = stacks.reshape(len(steps), 4, -1, *objective.shape)[:, :, run]
        new, old, gradients, directions = read_only(own.swapaxes(0, 1))
        rates = read_only([u.rate for u in updates])
        rows = tuple(ALL_ROWS if u.rows is None else u.rows[run].copy() for u in updates)
        seen = self.settings.rows_seen(steps, objective.rows)
        # Where no step was skipped, the loss before an update is the last frame's.
        after_gap = np.diff(steps, prepend=0) > 1
        losses = objective.loss(np.concatenate([new, old[after_gap]]), log_losses)
        after, before = losses[: len(new)], np.append(losses[0], losses[: len(new) - 1])
        before[after_gap] = losses[len(new) :]
        values = after, before, objective.penalty(new), objective.penalty(old)
        return History(steps, seen, new, old, gradients, directions, rates, rows, *values)

    def coefficients_at(self, step: int) -> Floats:
        """(runs, outputs, 1 + features). A run that stopped earlier stays where it stopped."""
        return np.array(
            [self.updates[min(step, last)].new[run] for run, last in enumerate(self.last_steps)]
        )

    def ranking(self) -> Ints:
        """The runs, best first: the soonest to converge, then the stable by their last loss."""
        stops = np.array(self.stops)
        needed = np.where(stops == "converged", self.last_steps, np.inf)
        values = self.objective.value(self.coefficients_at(max(self.last_steps)))
        return np.lexsort((values, stops == "diverged", needed))


@np.errstate(over="ignore", invalid="ignore")
def drive(
    solver: Iterator[Update], objective: Objective, start: Floats, settings: SolverSettings
) -> Runs:
    """Take the solver's updates until every run has converged, run away or used its budget."""
    per_epoch, tolerance = settings.steps_per_epoch(objective.rows), settings.stopping_tolerance
    budget, runs = settings.budget(per_epoch), start.size // objective.size
    frames, checkpoints = kept_steps(budget, settings.frames), _checkpoints(budget, per_epoch)
    wanted = {*frames.tolist(), *checkpoints}
    between_reports = min(1 + REPORT_PRODUCTS * per_epoch // (start.size * objective.rows), 100)

    step, previous = 0, Update(start, start, 0 * start, 0 * start, 0.0, [])
    kept = {0: previous}
    ends: dict[int, tuple[int, str]] = {}  # for each run that has stopped: when, and why
    for step, update in enumerate(islice(solver, budget), 1):
        if step in wanted:
            kept[step] = update
        if not np.vdot(update.new, update.new) < RUNAWAY_SQUARED:
            for run, w in enumerate(update.new.reshape(runs, -1)):
                if run not in ends and not w.dot(w) < RUNAWAY_SQUARED:
                    ends[run], kept[step - 1] = (step - 1, "diverged"), previous
        for run, residual in enumerate(update.residuals):
            if residual <= tolerance and run not in ends:
                ends[run], kept[step] = (step, "converged"), update
        previous = update
        if len(ends) == runs:
            break
        if settings.solver == "newton":
            settings.report(1 - 0.8**step)  # it needs a few steps, whatever its budget
        elif step % between_reports == 0:
            settings.report(step / budget)

    if unfinished := [run for run in range(runs) if run not in ends]:
        kept[step] = previous
        path = np.array([kept[k].new for k in [0, *(k for k in checkpoints if k < step), step]])
        path = path.reshape(len(path), runs, *objective.shape)[:, unfinished]
        unstable = _is_unstable(objective, path, noisy=per_epoch > 1)
        for run, diverged in zip(unfinished, unstable, strict=True):
            ends[run] = step, "diverged" if diverged else "budget"
    last_steps, stops = [ends[r][0] for r in range(runs)], [ends[r][1] for r in range(runs)]
    reached = frames[frames <= max(last_steps)].tolist()
    return Runs(objective, settings, kept, reached, last_steps, stops)


def _checkpoints(budget: int, per_epoch: int) -> list[int]:
    """The ends of the last few epochs, and of some others over the last third of the run."""
    last = budget // per_epoch
    epochs = {*range(max(last - 4, last // 2), last + 1), *(last * k // 24 for k in range(16, 24))}
    return [epoch * per_epoch for epoch in sorted(epochs)]


def _is_unstable(objective: Objective, path: Floats, noisy: bool) -> list[bool]:
    """Was each run's rate too large? `path` is (start and checkpoints, runs, outputs, width).

    Log loss has a bounded gradient, so too large a rate makes it bounce rather than overflow.
    At a stable rate batch descent lowers it at every step. A stochastic run always jitters, so
    its rises count only if it ends well above the loss of guessing.
    """
    values = objective.value(path)
    late = values[1:]
    unstable = (np.diff(late, axis=0) > 1e-9 * late[1:] + 1e-12).any(axis=0)
    unstable |= late[-1] > values[0] * (1 + 1e-9)
    if noisy:
        unstable &= late[-3:].mean(axis=0) > 1.5 * objective.value(np.zeros(objective.shape))
    elif len(late) > 2:
        # On symmetric data a run can hop between two points of equal loss.
        hop, net, size = np.abs([path[-1] - path[-2], path[-1] - path[-3], path[-1]]).max((2, 3))
        unstable |= (hop > 1e-6 * size) & (net < 1e-6 * hop)
    return list(unstable)
