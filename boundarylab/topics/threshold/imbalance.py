"""The remedies side by side."""

from collections.abc import Callable

import numpy as np

from boundarylab.figures.charts import bars
from boundarylab.figures.palette import ACCENT, BAD, GOLD, TEAL
from boundarylab.figures.scene import Chart, Scene, TablePanel, named
from boundarylab.locale import _
from boundarylab.locale.formats import UNDEFINED, fixed, listed, quoted, sentences

from .evaluation import Costs, Evaluation
from .narration import amount, decimal, share, too_few
from .remedies import Remedy, all_remedies


def side_by_side(result: Evaluation, rebalanced: tuple[Remedy, ...], costs: Costs) -> Scene:
    problem, remedies = result.problem, all_remedies(result, rebalanced, costs.best)
    names, counts = [each.name for each in remedies], [each.counts for each in remedies]
    negatives, positives = np.bincount(problem.y_scored, minlength=2).tolist()
    totals = [float(each.cost(costs.miss, costs.alarm)) for each in counts]
    accuracies = [float(each.accuracy.value) for each in counts]
    missed, alarms = np.array([[each.fn, each.fp] for each in counts], dtype=float).T.tolist()

    def chart(title: str, values: list[float], color: int, spell: Callable[[float], str]) -> Chart:
        return bars(title, names, values, list(map(spell, values)), color, span=6, tall=1)

    shown = named(
        accuracy=chart(
            _("Accuracy on {rows}", rows=problem.scored_rows), accuracies, ACCENT, share
        ),
        missed=chart(_("Missed cases, of {count}", count=positives), missed, BAD, amount),
        alarms=chart(_("False alarms, of {count}", count=negatives), alarms, GOLD, amount),
        cost=chart(_("Cost"), totals, TEAL, amount),
    )
    cheapest = [name for name, total in zip(names, totals, strict=True) if total == min(totals)]
    verdict = _(
        "At {miss} a miss and {alarm} a false alarm, always guessing costs {guess} and the plain "
        "model {plain}. The lowest cost on these rows is {lowest}, for {names}. Another split may "
        "change a close order.",
        miss=amount(costs.miss),
        alarm=amount(costs.alarm),
        guess=amount(totals[0]),
        plain=amount(totals[1]),
        lowest=amount(min(totals)),
        names=listed(cheapest, most=len(names)),
    )
    return Scene([*shown, _table(result, remedies)], caption=sentences(verdict, too_few(problem)))


def _table(result: Evaluation, remedies: list[Remedy]) -> TablePanel:
    problem = result.problem
    measures = _("recall"), _("precision"), _("ROC area"), _("mean probability")
    rows = [["", _("learns from"), _("threshold"), *measures]]
    for each in remedies:
        sizes = np.bincount(problem.y_train, weights=each.uses)[::-1]
        learnt = [" + ".join(map(amount, sizes)), decimal(each.threshold)]
        learnt = learnt if each.model else [UNDEFINED] * 2
        rates = (share(float(rate.value)) for rate in (each.counts.recall, each.counts.precision))
        rows.append([each.name, *learnt, *rates, fixed(each.auc), share(float(each.proba.mean()))])
    note = sentences(
        _("Each learns from positive + negative training rows."),
        _("Cross-validation chooses one threshold by cost, and one by balanced accuracy.")
        if result.held_out
        else _("The training rows are too few to choose a threshold."),
        "" if result.learner.takes_weights else _("This model cannot take class weights."),
    )
    name, held = quoted(problem.dataset.classes[1]), share(float(problem.y_scored.mean()))
    title = _("{name} is {share} of {rows}", name=name, share=held, rows=problem.scored_rows)
    return TablePanel(title, rows, note=note, span=12, tall=1, name="remedies")
