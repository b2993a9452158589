"""The race in words."""

import numpy as np

from boundarylab.locale.formats import counted, listed, number, quoted
from engine.linear.scalings import ScaledRuns

from .contest import CITED, MINMAX, NONE, ROBUST, STANDARD, Contest, Outcome


def compact(value: float) -> str:
    """Short enough for a label: 0.52, 312, 45k, 1.3M, 3.1e11."""
    if 9999.5 <= abs(value) < 999_500:
        return f"{number(value / 1000, 3 if abs(value) >= 1e5 else 2)}k"
    if 999_500 <= abs(value) < 1e7:
        return f"{number(value / 1e6, 2)}M"
    return number(value, 3 if 99.5 <= abs(value) < 1e4 else 2)


def standing(race: ScaledRuns, lane: int, frame: int = -1) -> str:
    """The steps that a runner needed, or why there is no such number yet."""
    step = race.steps[frame]
    if race.finished[lane] <= step:
        return f"{race.finished[lane]:,.0f}"
    if step < race.steps[-1]:
        return "…"
    return "diverges" if race.unstable[lane] else f"> {step:,}"


def small_print(contest: Contest) -> str:
    parts = ["Each picture is to scale. Contours are a slice, with the steepest direction upright."]
    if len(contest.names) > 2:
        parts.append("Features not shown are held at their means.")
    dots, sketched = len(contest.dotted_rows), contest.sample.rows
    if dots < len(contest.ordinary_y):
        rows = len(contest.problem.train)
        contours = f", and contours from {sketched:,}" * (sketched < rows)
        parts.append(f"All {rows:,} training rows are learnt from; {dots} are drawn{contours}.")
    if l2 := contest.scaled_loss.l2:
        parts.append(
            f"The classes separate, so all five get an L2 penalty of {number(l2)} on the "
            "standardised weights."
        )
    return " ".join(parts)


def captions(outcome: Outcome) -> list[str]:
    race = outcome.race
    lines = ["All five start from the same model: every weight is 0."]
    for step, losses in zip(race.steps[1:].tolist(), race.losses[1:], strict=True):
        arrived = [CITED[lane] for lane in race.order if race.finished[lane] <= step]
        lead = f"{CITED[losses.argmin()]} has the lowest loss"
        if arrived:
            lead = (
                f"{listed(arrived, quote=False)} {'has' if len(arrived) == 1 else 'have'} converged"
            )
        line = f"After {counted(step, 'step')}, {lead}."
        if above := [CITED[lane] for lane in np.flatnonzero(losses > race.losses[0])]:
            line += f" Worse than at the start: {listed(above, quote=False)}."
        lines.append(line)
    lines[-1] = " ".join(filter(None, [_winner(race), _loser(outcome), _squeeze(outcome.contest)]))
    return lines


def _winner(race: ScaledRuns) -> str:
    first = race.order[0]
    if race.unstable[first]:
        return "No scaling converges."
    if np.isinf(race.finished[first]):
        budget = counted(race.steps[-1], "step")
        return f"No scaling converges in {budget}; {CITED[first]} comes closest."
    tied = [CITED[lane] for lane in race.order if race.finished[lane] == race.finished[first]]
    verb = "converges" if len(tied) == 1 else "converge"
    steps = counted(int(race.finished[first]), "step")
    return f"{listed(tied, quote=False)} {verb} first, in {steps}."


def _loser(outcome: Outcome) -> str:
    race, last = outcome.race, outcome.race.order[-1]
    if bouncing := [CITED[lane] for lane in np.flatnonzero(race.unstable)]:
        who = "all five" if race.unstable.all() else listed(bouncing, quote=False)
        return f"The rate is too large for {who}: the steps overshoot."
    if race.finished[last] == race.finished.min() < np.inf:
        return ""
    who = "Unscaled descent" if last == NONE else CITED[last]
    result = f"needs {race.finished[last]:,.0f}"
    if np.isinf(race.finished[last]):
        result = f"has not arrived after {race.steps[-1]:,}"
    condition = outcome.contest.scaled_loss.curvatures[last].condition
    if not 10 < condition < np.inf or outcome.contest.outlier_column is not None:
        return f"{who} {result}." if np.isfinite(race.finished).any() else ""
    return (
        f"{who} {result}: its loss curves {number(condition, 2)} times as sharply across the "
        "ravine as along it, and a step that is safe across hardly moves along."
    )


def _squeeze(contest: Contest) -> str:
    if (term := contest.outlier_term) is None or term not in contest.shown_terms:
        return ""
    minmax, standard, robust = (
        number(np.ptp(contest.ordinary(lane, term)), 2) for lane in (MINMAX, STANDARD, ROBUST)
    )
    return (
        f"Beside the outlier, all other rows of {quoted(contest.names[term])} span {minmax} under "
        f"min-max, {standard} when standardised and {robust} under median and IQR."
    )
