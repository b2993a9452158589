"""The race's numbers, as rows of text."""

import numpy as np

from boundarylab.locale.formats import counted, fixed, listed, number, percent, quoted

from .contest import NAMES, NONE, Contest, Outcome
from .narration import standing

Rows = list[list[str]]
MOST_WEIGHTS = 30
FORMULAS = (
    "x",
    "(x − min) / (max − min)",
    "x / deviation",
    "(x − mean) / deviation",
    "(x − median) / IQR",
)


def results(outcome: Outcome, frame: int) -> tuple[list[str], Rows]:
    race, problem, scaled_loss = outcome.race, outcome.contest.problem, outcome.contest.scaled_loss
    loss = "training loss + penalty" if scaled_loss.l2 else "training loss"
    header = ["scaling", "rate", "steps to converge", "condition number", loss]
    rows = [
        [
            name,
            number(race.rates[lane], 3),
            standing(race, lane, frame),
            number(scaled_loss.curvatures[lane].condition, 3),
            fixed(race.losses[frame, lane], 4),
            percent(outcome.accuracy[frame, lane]),
        ]
        for lane, name in enumerate(NAMES)
    ]
    rows.append(["Always guessing the majority", "", "", "", "", percent(problem.baseline)])
    return [*header, f"{problem.judged_on} accuracy"], rows


def weights(outcome: Outcome, frame: int) -> tuple[list[str], Rows]:
    """Those of the first output, in the data's own units, beside the exact minimum's."""
    contest = outcome.contest
    thetas = np.vstack([outcome.race.thetas[frame], contest.scaled_loss.optimum[None]])
    own = contest.in_own_units(thetas)[:, 0].T[: 1 + MOST_WEIGHTS]
    rows = [
        [name, *map(number, values)]
        for name, values in zip(["intercept", *contest.names], own.tolist(), strict=False)
    ]
    return ["", *NAMES, "Newton's method"], rows


def agreement(outcome: Outcome, frame: int) -> str:
    race, scaled_loss = outcome.race, outcome.contest.scaled_loss
    arrived = np.flatnonzero(race.finished <= race.steps[frame])
    if not len(arrived):
        return "No scaling has converged yet. All are heading for the same probabilities."
    gap = np.abs(race.thetas[frame, arrived] - scaled_loss.optimum).max()
    share = gap / max(np.abs(scaled_loss.optimum).max(), 1e-3)
    who = f"Converged by step {race.steps[frame]:,}: {listed([NAMES[j] for j in arrived])}."
    if share > 0.05:
        return (
            f"{who} The weights still differ from Newton's, because the loss hardly depends on "
            "some of them, as when columns repeat each other."
        )
    return (
        f"{who} Their weights match Newton's to within {percent(max(share, 1e-4), 2)} of the "
        "largest standardised weight. Scaling changes the way there, and not the destination."
    )


def formulas(contest: Contest, term: int) -> tuple[list[str], Rows]:
    """What each scaling does to one column, worked for the first training row."""
    x = contest.ordinary(NONE, term)[0]
    rows = []
    for lane, (name, formula) in enumerate(zip(NAMES, FORMULAS, strict=True)):
        design, column = contest.scaled[lane].design, contest.ordinary(lane, term)
        centre, spread = design.centre[term], np.divide(1, design.factor[term] or np.inf)
        if term < len(design.numbers):
            centre, spread = np.ldexp([centre, spread], design.exponents[term])
        worked = number(x, 6)
        if centre:
            worked = f"({worked} {'−' if centre > 0 else '+'} {number(abs(centre), 6)})"
        if lane != NONE:
            worked += f" / {number(spread, 6)} = {number(column[0])}"
        low, lower, upper, high = np.quantile(column, [0, 0.25, 0.75, 1])
        extent = f"{number(low, 3)} to {number(high, 3)}"
        rows.append(
            [name, formula, worked if spread else "constant: 0", extent, number(upper - lower, 3)]
        )
    others = "range" if contest.outlier_term is None else "range without the outlier"
    return ["scaling", "formula", "first training row", others, "width of the middle half"], rows


def weights_caption(contest: Contest) -> str:
    caption = "Weights in the data's own units"
    if contest.problem.classes > 2:
        caption += f", for {quoted(contest.problem.dataset.classes[0])}"
    hidden = len(contest.names) - MOST_WEIGHTS
    return f"{caption} ({counted(hidden, 'more weight')} not shown)" if hidden > 0 else caption
