"""The results in words and arithmetic."""

import math

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures.scene import Score
from boundarylab.locale import N_, _, ngettext, quantities
from boundarylab.locale.formats import number, percent, quoted, sentences, shorten
from boundarylab.models.logistic import Logistic
from engine.decisions import wilson_interval
from engine.metrics import Counts, Rate, counts_at

from .evaluation import Costs, Evaluation

ENOUGH_ROWS = 10  # rows of each class

# Each rate's formula, and the question that it answers.
RATES = {
    N_("recall"): ("{tp} / ({tp} + {fn})", N_("Of the positive rows, how many were found?")),
    N_("precision"): ("{tp} / ({tp} + {fp})", N_("Of the flagged rows, how many are positive?")),
    N_("specificity"): ("{tn} / ({tn} + {fp})", N_("Of the negative rows, how many were cleared?")),
    N_("F1"): ("2·{tp} / (2·{tp} + {fp} + {fn})", N_("The harmonic mean of precision and recall.")),
    N_("accuracy"): ("({tp} + {tn}) / {rows}", N_("Of all rows, how many were right?")),
}


def decimal(threshold: float) -> str:
    return np.format_float_positional(threshold, 12, trim="-")


def share(value: float) -> str:
    """A percentage with enough places that a rare event rounds to neither 0 nor 100."""
    rarity = min(value, 1 - value)
    places = math.ceil(-math.log10(2 * rarity)) - 2 if 0 < rarity < 5e-4 else 1
    return percent(value, min(places, 6))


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


def headline(result: Evaluation) -> list[Score]:
    problem, numbers = result.problem, cells(result.counts)
    majority = shorten(problem.dataset.classes[problem.majority], 12)
    scores = []
    for name, (formula, _meaning) in RATES.items():
        values = [share(each) for each in rate_named(result.counts, name).value.tolist()]
        if name == "accuracy":
            baseline = _("always “{name}”: {share}", name=majority, share=share(problem.baseline))
            scores.append(Score(problem.accuracy_label, values, baseline))
        else:
            scores.append(Score(_(name), values, [formula.format_map(each) for each in numbers]))
    return scores


def captions(result: Evaluation, costs: Costs) -> list[str]:
    problem, counts = result.problem, result.counts
    closing = sentences(advice(result, costs), too_few(problem))
    name, lines = quoted(problem.dataset.classes[1]), []
    for frame, cost in enumerate(counts.cost(costs.miss, costs.alarm).tolist()):
        text = ngettext(
            "At {threshold} the model misses {missed} of {positives} {name} and raises {count} "
            "false alarm, which costs {cost}.",
            "At {threshold} the model misses {missed} of {positives} {name} and raises {count} "
            "false alarms, which costs {cost}.",
            int(counts.fp[frame]),
            threshold=decimal(result.thresholds[frame]),
            missed=int(counts.fn[frame]),
            positives=int(counts.tp[0]),
            name=name,
            cost=amount(cost),
        )
        lines.append(sentences(text, closing))
    return lines


def advice(result: Evaluation, costs: Costs) -> str:
    if costs.best is None:
        return _("The training rows are too few to choose a threshold by cross-validation.")
    cost = result.counts.cost(costs.miss, costs.alarm)[costs.best]
    rarest = int(np.bincount(result.problem.y_train).min())
    text = _(
        "Cross-validation on the training rows picks {threshold}, which costs {cost} here.",
        threshold=decimal(result.thresholds[costs.best]),
        cost=amount(cost),
    )
    doubt = _("That rests on only {rows} of one class.", rows=quantities.rows(rarest))
    return sentences(text, doubt if rarest < ENOUGH_ROWS else "")


def too_few(problem: Problem) -> str:
    """A warning if the scored rows hold too little of either class; otherwise nothing."""
    sizes = np.bincount(problem.y_scored, minlength=2)
    code = int(sizes[1] <= sizes[0])
    name, rows = quoted(problem.dataset.classes[code]), int(sizes[code])
    if rows >= ENOUGH_ROWS:
        return ""
    if not rows:
        text = _("{name} is absent from {rows}, so that side cannot be judged.")
        return text.format(name=name, rows=problem.scored_rows)
    return _(
        "Too few to judge: with only {count} {name} among {rows}, one row moves that class's "
        "recall by {points} points.",
        count=rows,
        name=name,
        rows=problem.scored_rows,
        points=round(100 / rows),
    )


def method(result: Evaluation) -> str:
    dataset, model = result.problem.dataset, result.model
    positives, rows = int(dataset.y.sum()), len(dataset.y)
    rarity, name = share(positives / rows), quoted(dataset.classes[1])
    if rows >= 20 * positives:
        rarity = _("1 in {count}", count=round(rows / positives))
    is_unbounded = isinstance(model, Logistic) and not (model.optimum or model.l2)
    unbounded = _("The fit has not converged, as when the classes are separated: add a penalty.")
    held = _("{count} of {rows} rows are {name}: {share}.")
    return sentences(
        held.format(count=f"{positives:,}", rows=f"{rows:,}", name=name, share=rarity),
        _("All the other classes count as negative.") * result.binary.against_rest,
        _("The model is {model} ({tuning}).", model=model.description, tuning=model.tuning),
        _("A probability equal to the threshold is flagged."),
        unbounded * is_unbounded,
    )


def rate_rows(result: Evaluation, frame: int) -> tuple[list[str], list[list[str]]]:
    problem, counts = result.problem, result.counts
    flags = problem.majority  # always guessing flags every row or none
    guess = counts_at(problem.y_scored, np.full(len(problem.scored), float(flags)), np.array([0.5]))
    symbols = {"tp": "TP", "fp": "FP", "fn": "FN", "tn": "TN", "rows": _("rows")}
    numbers, rows = cells(counts)[frame], []
    for name, (formula, meaning) in RATES.items():
        rate, plausible = rate_named(counts, name), ""
        if rate.defined[frame] and name != "F1":  # F1 is not a share of independent rows
            ends = wilson_interval(rate.numerator[frame], rate.denominator[frame])
            low, high = (share(round(float(end), 9)) for end in ends)
            plausible = _("{low} to {high}", low=low, high=high)
        worked = f"{formula.format_map(symbols)} = {formula.format_map(numbers)}"
        baseline = share(rate_named(guess, name).value[0])
        # On a phone the table then scrolls sideways, instead of wrapping word by word.
        unbroken = (each.replace(" ", "\N{NO-BREAK SPACE}") for each in (worked, _(meaning)))
        rows.append([_(name), share(rate.value[frame]), plausible, baseline, *unbroken])
    always = _("always “{name}”", name=shorten(problem.dataset.classes[flags], 12))
    return ["", _("model"), _("95% interval"), always, _("arithmetic"), _("meaning")], rows


def cost_rows(result: Evaluation, costs: Costs, frame: int) -> tuple[list[str], list[list[str]]]:
    counts, miss, alarm, rows = result.counts, amount(costs.miss), amount(costs.alarm), []
    frames = {_("as shown"): frame, _("the usual"): result.half, _("the best"): costs.best}
    for name, at in frames.items():
        if at is not None:
            total = amount(counts.cost(costs.miss, costs.alarm)[at])
            worked = f"{miss} × {counts.fn[at]:,} + {alarm} × {counts.fp[at]:,} = {total}"
            rows.append([name, decimal(result.thresholds[at]), worked])
    return ["", _("threshold"), _("miss × FN + false alarm × FP")], rows


def theory(result: Evaluation, costs: Costs) -> str:
    alarm, miss = amount(costs.alarm), amount(costs.miss)
    ideal = number(costs.alarm / (costs.alarm + costs.miss), 3)
    best = _(
        "“The best” has the least cost over {count} folds of the training rows, so it need not "
        "be the cheapest on the rows scored here."
    )
    calibrated = _(
        "With perfectly calibrated probabilities the best would be false alarm / (false alarm "
        "+ miss) = {alarm} / ({alarm} + {miss}) = {ideal}."
    )
    best = best.format(count=result.held_out.folds) if result.held_out else ""
    return sentences(best, calibrated.format(alarm=alarm, miss=miss, ideal=ideal))
