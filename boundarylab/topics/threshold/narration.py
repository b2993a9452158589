"""The results in words and arithmetic."""

import math

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures.scene import Score
from boundarylab.locale.formats import counted, number, percent, quoted, shorten
from engine.decisions import wilson_interval
from engine.metrics import Counts, Rate

from .model import Costs, Model

ENOUGH_TO_JUDGE = 10  # rows of each class

# Each rate's formula, and the question that it answers.
RATES = {
    "recall": ("{tp} / ({tp} + {fn})", "Of the positive rows, how many were found?"),
    "precision": ("{tp} / ({tp} + {fp})", "Of the flagged rows, how many are positive?"),
    "specificity": ("{tn} / ({tn} + {fp})", "Of the negative rows, how many were cleared?"),
    "F1": ("2·{tp} / (2·{tp} + {fp} + {fn})", "The harmonic mean of precision and recall."),
    "accuracy": ("({tp} + {tn}) / {rows}", "Of all rows, how many were right?"),
}


def cut(threshold: float) -> str:
    return np.format_float_positional(threshold, 12, trim="-")


def share(value: float) -> str:
    """A percentage with enough places that a rare event rounds to neither 0 nor 100."""
    rarity = min(value, 1 - value)
    return percent(
        value, min(math.ceil(-math.log10(2 * rarity)) - 2, 6) if 0 < rarity < 5e-4 else 1
    )


def amount(cost: float) -> str:
    return f"{cost:,.2f}".removesuffix(".00")


def rate_named(counts: Counts, name: str) -> Rate:
    return getattr(counts, name.lower())


def cells(counts: Counts) -> list[dict[str, str]]:
    """For each threshold, the numbers that fill the formulas."""
    tallies = np.column_stack([counts.tp, counts.fp, counts.fn, counts.tn]).tolist()
    return [
        {"tp": f"{tp:,}", "fp": f"{fp:,}", "fn": f"{fn:,}", "tn": f"{tn:,}"}
        | {"rows": f"{tp + fp + fn + tn:,}"}
        for tp, fp, fn, tn in tallies
    ]


def headline(model: Model) -> list[Score]:
    problem, numbers = model.problem, cells(model.counts)
    majority = shorten(problem.dataset.classes[problem.majority], 12)
    scores = []
    for name, (formula, _) in RATES.items():
        values = [share(each) for each in rate_named(model.counts, name).value.tolist()]
        if name == "accuracy":
            baseline = f"always “{majority}”: {share(problem.baseline)}"
            scores.append(Score(f"{problem.judged_on} accuracy", values, baseline))
        else:
            scores.append(Score(name, values, [formula.format_map(each) for each in numbers]))
    return scores


def captions(model: Model, costs: Costs) -> list[str]:
    problem, counts = model.problem, model.counts
    positives = f"{counts.tp[0]:,} {quoted(problem.dataset.classes[1])} {problem.judged_on}"
    positives += " row" if counts.tp[0] == 1 else " rows"
    closing = f"{advice(model, costs)} {too_few(problem)}".strip()
    results = zip(
        model.thresholds.tolist(),
        counts.fn.tolist(),
        counts.fp.tolist(),
        counts.cost(costs.miss, costs.alarm).tolist(),
        strict=True,
    )
    return [
        f"At {cut(threshold)} the model misses {missed:,} of {positives} and raises "
        f"{counted(alarms, 'false alarm')}, which costs {amount(cost)}. {closing}"
        for threshold, missed, alarms, cost in results
    ]


def advice(model: Model, costs: Costs) -> str:
    if costs.best is None:
        return "The training rows are too few to choose a threshold by cross-validation."
    cost = model.counts.cost(costs.miss, costs.alarm)[costs.best]
    rarest = int(np.bincount(model.problem.y_train).min())
    doubt = f", from only {rarest} of one class" if rarest < ENOUGH_TO_JUDGE else ""
    return (
        f"Cross-validation on the training rows picks {cut(model.thresholds[costs.best])}{doubt}, "
        f"which costs {amount(cost)} here."
    )


def too_few(problem: Problem) -> str:
    """A warning if the scored rows hold too little of either class; otherwise nothing."""
    sizes = np.bincount(problem.y_scored, minlength=2)
    code = int(sizes[1] <= sizes[0])
    name, rows = quoted(problem.dataset.classes[code]), int(sizes[code])
    if rows >= ENOUGH_TO_JUDGE:
        return ""
    if not rows:
        return f"No {problem.judged_on} row is {name}, so that side cannot be judged."
    return (
        f"Too few to judge: with only {counted(rows, f'{name} {problem.judged_on} row')}, one "
        f"moves {'recall' if code else 'specificity'} by {100 / rows:.0f} points."
    )


def method(model: Model) -> str:
    problem = model.problem
    positives, rows = int(problem.dataset.y.sum()), len(problem.dataset.y)
    penalty = f"an L2 penalty of λ = {number(model.ridge)} / {len(problem.train):,} rows"
    rarity = f"1 in {rows / positives:,.0f}" if rows >= 20 * positives else share(positives / rows)
    parts = [
        f"{positives:,} of {rows:,} rows are {quoted(problem.dataset.classes[1])}: {rarity}.",
        "All the other classes count as negative." * model.question.against_rest,
        f"The model is logistic regression on standardised features, with "
        f"{penalty if model.ridge else 'no penalty'}.",
        "A probability equal to the threshold is flagged.",
    ]
    if model.fit.stop == "separated":
        parts.append("The classes are separated, so the probabilities are too sure: add a penalty.")
    return " ".join(filter(None, parts))


def rate_rows(model: Model, frame: int) -> tuple[list[str], list[list[str]]]:
    problem, counts = model.problem, model.counts
    positives, negatives = counts.tp[:1], counts.fp[:1]
    flags = problem.majority  # always guessing flags every row or none
    guess = Counts(
        np.zeros(1),
        tp=flags * positives,
        fp=flags * negatives,
        fn=(1 - flags) * positives,
        tn=(1 - flags) * negatives,
    )
    symbols = {"tp": "TP", "fp": "FP", "fn": "FN", "tn": "TN", "rows": "rows"}
    numbers, rows = cells(counts)[frame], []
    for name, (formula, meaning) in RATES.items():
        rate, plausible = rate_named(counts, name), ""
        if rate.defined[frame] and name != "F1":  # F1 is not a share of independent rows
            ends = wilson_interval(rate.numerator[frame], rate.denominator[frame])
            plausible = " to ".join(share(round(float(end), 9)) for end in ends)
        worked = f"{formula.format_map(symbols)} = {formula.format_map(numbers)}"
        baseline = share(rate_named(guess, name).value[0])
        # On a phone the table then scrolls sideways, instead of wrapping word by word.
        unbroken = (each.replace(" ", "\N{NO-BREAK SPACE}") for each in (worked, meaning))
        rows.append([name, share(rate.value[frame]), plausible, baseline, *unbroken])
    always = f"always “{shorten(problem.dataset.classes[flags], 12)}”"
    return ["", "model", "95% interval", always, "arithmetic", "meaning"], rows


def cost_rows(model: Model, costs: Costs, frame: int) -> tuple[list[str], list[list[str]]]:
    counts, rows = model.counts, []
    for name, at in (("as shown", frame), ("the usual", model.half), ("the best", costs.best)):
        if at is not None:
            worked = (
                f"{amount(costs.miss)} × {counts.fn[at]:,} + "
                f"{amount(costs.alarm)} × {counts.fp[at]:,} = "
                f"{amount(counts.cost(costs.miss, costs.alarm)[at])}"
            )
            rows.append([name, cut(model.thresholds[at]), worked])
    return ["", "threshold", "miss × FN + false alarm × FP"], rows


def theory(model: Model, costs: Costs) -> str:
    alarm, miss = amount(costs.alarm), amount(costs.miss)
    ideal = number(costs.alarm / (costs.alarm + costs.miss), 3)
    chosen = (
        f"“The best” is the threshold of least cost over {model.held_out.folds} folds of the "
        "training rows, so it need not be the cheapest on the test rows. "
        if model.held_out
        else ""
    )
    return (
        f"{chosen}With perfectly calibrated probabilities the best would be "
        f"false alarm / (false alarm + miss) = {alarm} / ({alarm} + {miss}) = {ideal}."
    )
