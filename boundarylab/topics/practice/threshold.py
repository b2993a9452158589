"""An exercise on a threshold: the outcomes, precision, recall and the cost of the mistakes."""

from random import Random

import numpy as np

from boundarylab.locale import _
from boundarylab.locale.formats import fixed, listed, number
from boundarylab.topics.threshold.narration import RATES, cells
from boundarylab.views.blocks import Block, Paragraph, TextTable
from engine.arrays import Bools, Floats
from engine.metrics import counts_at

from .exercise import Exercise, Step, worked_table

ROWS = 12


def _draw_rows(rng: Random) -> tuple[Bools, Floats, float]:
    """The classes, the probabilities, and a threshold on which one row lies exactly."""
    while True:
        proba = np.array(sorted(rng.sample(range(1, 20), ROWS), reverse=True)) / 20
        positive = np.array([rng.random() < each for each in proba])
        threshold = float(rng.choice(proba[3:-3].tolist()))
        counts = counts_at(positive, proba, threshold)
        if min(counts.tp, counts.fp, counts.fn, counts.tn) > 0:
            return positive, proba, threshold


def threshold_exercise(rng: Random) -> Exercise:
    positive, proba, threshold = _draw_rows(rng)
    miss, alarm = rng.choice([4, 5, 8, 10, 20]), rng.randint(1, 3)
    counts = counts_at(positive, proba, threshold)
    strict = counts_at(positive, proba, threshold + 0.01)  # without the row on the threshold

    def step(label: str, value: float, if_strict: float, places: int, **slips: float) -> Step:
        if if_strict != value:
            slips[_("A probability equal to the threshold is flagged too.")] = if_strict
        return Step(label, value, places, slips=slips)

    def rate(label: str, name: str, other: str, mistaken: str) -> Step:
        value = float(getattr(counts, name).value)
        slips = {
            mistaken: float(getattr(counts, other).value),
            _("That is the accuracy, which counts all rows."): float(counts.accuracy.value),
            _("For a percentage, add the % sign."): round(100 * value, 1),
        }
        return step(label, value, float(getattr(strict, name).value), 3, **slips)

    tp, fp, fn = int(counts.tp), int(counts.fp), int(counts.fn)
    are_misses = _("Those are the misses. A false positive is healthy, but flagged.")
    are_alarms = _("Those are the false alarms. A false negative is ill, but not flagged.")
    outcomes = [
        step(_("True positives (TP)"), tp, int(strict.tp), 0),
        step(_("False positives (FP)"), fp, int(strict.fp), 0, **{are_misses: fn}),
        step(_("False negatives (FN)"), fn, int(strict.fn), 0, **{are_alarms: fp}),
    ]
    is_recall = _("That is the recall. Precision divides by the flagged rows, TP + FP.")
    is_precision = _("That is the precision. Recall divides by the ill rows, TP + FN.")
    precision = rate(_("Precision"), "precision", "recall", is_recall)
    recall = rate(_("Recall"), "recall", "precision", is_precision)
    cost_slips = {
        _("The costs are swapped. A miss is a false negative."): float(counts.cost(alarm, miss)),
        _("That counts the mistakes. Multiply each kind by its cost."): fp + fn,
    }
    total, if_strict = (float(each.cost(miss, alarm)) for each in (counts, strict))
    cost = step(_("Total cost"), total, if_strict, 0, **cost_slips)

    def solution() -> list[Block]:
        flagged, [tallies] = proba >= threshold, cells(counts)
        groups = flagged & positive, flagged & ~positive, ~flagged & positive
        members = [
            [each.label, listed(list(np.flatnonzero(group) + 1), False, ROWS), each.answer]
            for each, group in zip(outcomes, groups, strict=True)
        ]
        lines = [
            (precision, RATES["precision"][0].format_map(tallies)),
            (recall, RATES["recall"][0].format_map(tallies)),
            (cost, f"{miss} × {fn} + {alarm} × {fp}"),
        ]
        header = [_("outcome"), _("rows"), _("count")]
        return [TextTable(header, members, text_columns=(0, 1)), worked_table(lines)]

    question = _(
        "A model flags a patient whose probability of being ill is at least {threshold}. A miss "
        "costs {miss} and a false alarm costs {alarm}. Find the precision, the recall and the "
        "total cost.",
        threshold=number(threshold),
        miss=miss,
        alarm=alarm,
    )
    rows = [
        [str(row + 1), fixed(proba[row], 2), _("ill") if positive[row] else _("healthy")]
        for row in range(ROWS)
    ]
    table = TextTable([_("row"), _("probability"), _("truth")], rows)
    return Exercise([Paragraph(question), table], [*outcomes, precision, recall, cost], solution)
