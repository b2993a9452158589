"""The tabs that hold tables: the results, and the five formulas."""

import numpy as np

from boundarylab.figures.linear import by_influence, order_note
from boundarylab.figures.scores import guess_label
from boundarylab.locale import N_, _, quantities
from boundarylab.locale.formats import fixed, number, percent, quoted, sentences
from boundarylab.views.blocks import Blocks, Paragraph, TextTable
from engine.linear.scalings import TOLERANCE

from .narration import agreement, leaders, penalty_note, steps_needed
from .training import NAMES, NONE, STANDARD, Descents, ScaledProblem

MOST_WEIGHTS = 30
FORMULAS = (
    "x",
    N_("(x − min) / (max − min)"),
    N_("x / deviation"),
    N_("(x − mean) / deviation"),
    N_("(x − median) / IQR"),
)


def results(descents: Descents, frame: int) -> Blocks:
    runs, scaled, problem = descents.runs, descents.scaled, descents.scaled.problem
    loss = _("training loss + penalty") if scaled.loss.l2 else _("training loss")
    header = [_("scaling"), _("rate"), _("steps to converge"), _("condition number"), loss]
    rows = [
        [
            _(name),
            number(runs.rates[k], 3),
            steps_needed(runs, k, frame),
            number(scaled.loss.curvatures[k].condition, 3),
            fixed(runs.losses[frame, k], 4),
            percent(descents.accuracy[frame, k]),
        ]
        for k, name in enumerate(NAMES)
    ]
    rows.append([guess_label(problem), "", "", "", "", percent(problem.baseline)])
    after = _("After {steps}", steps=quantities.steps(runs.steps[frame]))
    strong = np.flatnonzero(leaders(runs, frame)).tolist()
    yield TextTable([*header, problem.accuracy_label], rows, caption=after, strong=strong)
    explanation = _(
        "The condition number κ is the loss's sharpest curvature over its gentlest, at the "
        "minimum: 1 is a round bowl, and the steps needed grow in proportion to it. A run has "
        "converged once its gradient, in standardised units, is below {tolerance}.",
        tolerance=number(TOLERANCE),
    )
    yield Paragraph(explanation, "small")

    thetas = np.vstack([runs.thetas[frame], scaled.loss.optimum[None]])
    own = scaled.prepared[STANDARD].design.coefficients_in_own_units(thetas)[:, 0].T
    names = [_("intercept"), *scaled.names]
    order = by_influence(scaled.loss.optimum[0], scaled.loss.objective.design[1:].T)
    rows = [[names[j], *map(number, own[j])] for j in order[: 1 + MOST_WEIGHTS]]
    name = quoted(problem.dataset.classes[problem.classes == 2])
    caption = _("Weights for {name}, in the data's own units.", name=name)
    caption = sentences(caption, order_note(len(scaled.names), MOST_WEIGHTS))
    header = ["", *map(_, NAMES), _("Newton's method")]
    yield TextTable(header, rows, caption=caption, is_partial=len(own) > len(rows))
    yield Paragraph(sentences(agreement(descents, frame), penalty_note(scaled)))


def formulas(scaled: ScaledProblem) -> Blocks:
    extent = _("range") if scaled.outlier_term is None else _("range without the outlier")
    header = [_("scaling"), _("formula"), _("first training row"), extent, _("IQR")]
    for term in scaled.shown_terms:
        rows = [_worked(scaled, term, k) for k in range(len(NAMES))]
        caption = _("Scaling {name}", name=quoted(scaled.names[term]))
        yield TextTable(header, rows, caption=caption)
    explanation = _(
        "Each centre and spread is learnt from the training rows, and reused for the test rows. "
        "One row can set the minimum or the maximum, and pull the mean and the deviation. It can "
        "hardly move the median or the IQR, which is the width of the middle half. Where that "
        "width is 0, the range stands in for it."
    )
    yield Paragraph(explanation, "small")


def _worked(scaled: ScaledProblem, term: int, k: int) -> list[str]:
    """What scaling k does to one column, worked for the first training row."""
    design, column = scaled.prepared[k].design, scaled.ordinary(k, term)
    centre, spread = design.centre[term], np.divide(1, design.factor[term] or np.inf)
    if term < len(design.numbers):
        centre, spread = np.ldexp([centre, spread], design.exponents[term])
    worked = number(scaled.ordinary(NONE, term)[0], 6)
    if centre:
        worked = f"({worked} {'−' if centre > 0 else '+'} {number(abs(centre), 6)})"
    if k != NONE:
        worked += f" / {number(spread, 6)} = {number(column[0])}"
    low, lower, upper, high = np.quantile(column, [0, 0.25, 0.75, 1])
    extent = _("{low} to {high}", low=number(low, 3), high=number(high, 3))
    worked = worked if spread else _("constant: 0")
    return [_(NAMES[k]), _(FORMULAS[k]), worked, extent, number(upper - lower, 3)]
