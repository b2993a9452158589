"""The run in words and numbers: a sentence and the update rule for each step."""

from collections.abc import Sequence

import numpy as np

from boundarylab.figures.scene import Table, Words
from boundarylab.locale.formats import counted, fixed, number, quoted
from engine.arrays import Floats

from .training import Training

WEIGHTS_SHOWN = 3


def captions(training: Training) -> list[str]:
    history, loss = training.fit.history, training.on_training[0].tolist()
    lines = [f"Before the first update, the training loss is {fixed(loss[0])}."]
    for frame in range(1, len(history)):
        before, now = loss[frame - 1], loss[frame]
        change = f"from {fixed(before)} to {fixed(now)}"
        if fixed(before) == fixed(now):
            line = f"The training loss hardly moves now: it is {fixed(now)}."
        elif now < before:
            line = f"The training loss falls {change}."
        elif training.plan.uses_few_rows:
            line = (
                f"The training loss rises {change}: what suits a few rows need not suit them all."
            )
        elif training.plan.l1 or training.plan.l2:
            line = (
                f"The training loss rises {change}, as the penalty or too large a step can cause."
            )
        else:
            line = f"The training loss is rising, {change}: the step is too large."
        lines.append(_rows_used(training, frame) + line)
    lines[-1] = why_it_stopped(training)
    return lines


def _rows_used(training: Training, frame: int) -> str:
    rows = training.prepared.problem.train[training.fit.history.rows[frame]]
    if len(rows) == 1:
        dataset = training.prepared.problem.dataset
        name = dataset.classes[dataset.y[rows[0]]]
        return f"This step uses row {rows[0] + 1}, of class {quoted(name)}. "
    return f"This step uses the {len(rows)} ringed rows. " if len(rows) else ""


def why_it_stopped(training: Training) -> str:
    fit, plan, loss = training.fit, training.plan, training.on_training[0]
    steps, reached = counted(fit.steps, "step"), f"a training loss of {fixed(loss[-1])}"
    if fit.stop == "converged":
        return f"Converged after {steps}, at {reached}: the gradient is within the tolerance."
    if fit.stop == "diverged":
        scale = ", or scale the features" if training.prepared.design.scaling == "none" else ""
        return (
            f"Diverged: after {steps} the training loss is {fixed(loss[-1])} and will not settle. "
            f"The step is too large, so lower the learning rate{scale}."
        )
    if fit.stop == "separated":
        return (
            f"Separated: some or all training rows can be classified with certainty, so the "
            f"weights would grow for ever. Stopped after {steps}, at {reached}. "
            "Add a penalty to get a finite answer."
        )
    if plan.uses_few_rows:
        return (
            f"Stopped at the budget of {counted(plan.epochs, 'epoch')} ({steps}), at {reached}. "
            "Updates from a few rows keep jittering unless the rate falls."
        )
    faster = "" if plan.solver == "newton" else ", a larger rate or Newton's method"
    return f"Out of steps after {fit.steps:,}, at {reached}, not yet converged. Try more{faster}."


def update_rule(training: Training, names: Sequence[str]) -> Table:
    """The first few coefficients of the first output, with the arithmetic that gave them."""
    history, plan = training.fit.history, training.plan
    direction = "H⁻¹·gradient" if plan.solver == "newton" else "gradient"
    columns: dict[str, Floats] = {"old": history.previous, direction: history.directions}
    rule = f"× {direction}"
    if plan.l1 and plan.solver != "newton":
        columns["L1"] = history.shrinkage
        rule += " − L1"
    columns["new"] = history.coefficients
    labels = ["intercept", *names][:WEIGHTS_SHOWN]
    rows: list[list[Words]] = [["", *columns]]
    for j, label in enumerate(labels):
        cells = [
            [fixed(each, 4) for each in values[:, 0, j].tolist()] for values in columns.values()
        ]
        for column in cells[:-1]:
            column[0] = ""  # no update led to the start
        rows.append([label, *cells])
    titles = [f"new = old − {number(rate)} {rule}" for rate in np.asarray(history.rates).tolist()]
    titles[0] = "The starting weights"

    problem, notes = training.prepared.problem, []
    if problem.classes > 2:
        notes.append(f"For {quoted(problem.dataset.classes[0])}.")
    if len(names) >= WEIGHTS_SHOWN:
        notes.append(f"{len(names) + 1 - WEIGHTS_SHOWN:,} more not shown.")
    if training.prepared.design.scaling != "none":
        notes.append("Weights of the scaled features.")
    return Table(titles, rows, note=" ".join(notes), span=4, tall=1)
