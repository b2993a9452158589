"""The choice of λ in numbers, and the weights that survive it."""

import numpy as np

from boundarylab.figures.linear import order_note
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import UNDEFINED, fixed, number, percent, quoted, sentences
from boundarylab.views.blocks import TextTable
from engine.linear.penalties import penalty, penalty_sums

from .paths import ValidatedPath

MOST_LISTED = 200


def choices(fit: ValidatedPath, frame: int) -> TextTable:
    problem, validation = fit.terms.problem, fit.validation
    frames = {_("As shown"): frame}
    if validation:
        frames[_("Best")] = validation.best
        frames[_("One standard error")] = validation.one_standard_error
    rows = []
    for name, at in frames.items():
        held_out, strength = UNDEFINED, number(fit.path.strengths[at], 3)
        if validation:
            held_out = f"{fixed(validation.mean[at])} ± {fixed(validation.standard_error[at])}"
        loss, right = fixed(fit.on_training[0][at]), 1 - fit.on_scored[1][at] / len(problem.scored)
        rows.append([name, strength, f"{fit.survivors[at]:,}", loss, held_out, percent(right)])
    accuracy, baseline = problem.accuracy_label, percent(problem.baseline)
    header = ["", "λ", _("weights not zero"), _("training loss"), _("cross-validated loss ± SE")]
    header.append(_("{accuracy} (baseline {baseline})", accuracy=accuracy, baseline=baseline))
    return TextTable(header, rows, caption=_("The choice of λ"), strong=[0])


def objective(fit: ValidatedPath, frame: int) -> str:
    """What the fit minimises, first in symbols and then in this fit's numbers."""
    path, loss = fit.path, fit.on_training[0][frame]
    strength, ratio = float(path.strengths[frame]), path.l1_ratio
    absolute, squared = (number(float(each)) for each in penalty_sums(path.coefficients[frame]))
    form = f"({number(ratio)} × {{0}} + {number(1 - ratio)} × ½ × {{1}})"
    form = {1.0: "{0}", 0.0: "½ × {1}"}.get(ratio, form)
    total = loss + float(penalty(path.coefficients[frame], strength, ratio))
    return _(
        "The fit minimises  training loss + λ × {symbols}  =  {loss} + {strength} × {penalty}  =  "
        "{total}.",
        symbols=form.format("Σ|w|", "Σw²"),
        loss=fixed(loss, 4),
        strength=number(strength),
        penalty=form.format(absolute, squared),
        total=fixed(total, 4),
    )


def nonzero_weights(fit: ValidatedPath, frame: int) -> TextTable:
    """The intercepts, then the weights that are not zero, largest first."""
    terms, coefficients = fit.terms, fit.path.coefficients[frame]
    own = coefficients.copy()
    real = slice(1 + terms.real)
    own[:, real] = terms.prepared.design.coefficients_in_own_units(coefficients[:, real])
    order = np.argsort(-np.abs(fit.weights[frame]), kind="stable")
    listed = order[: min(fit.survivors[frame], MOST_LISTED)]
    places = [(k, 0) for k in range(len(own))]
    places += zip(fit.output_of[listed].tolist(), (1 + fit.term_of[listed]).tolist(), strict=True)
    names, classes = [_("intercept"), *terms.names], terms.problem.dataset.classes
    many, count = len(classes) > 2, int(fit.survivors[frame])
    header = [*[_("class")] * many, _("term"), _("standardised"), _("in the data's units")]
    rows = [
        [*[classes[k]] * many, names[j], number(coefficients[k, j]), number(own[k, j])]
        for k, j in places
    ]
    meaning = _("They give the log-odds of {name}.", name=quoted(classes[1]))
    caption = sentences(
        _("Not zero: {weights}.", weights=quantities.weights(count)),
        order_note(count, MOST_LISTED),
        _("They give the softmax scores.") if many else meaning,
    )
    words, is_partial = range(1 + many), count > MOST_LISTED
    return TextTable(header, rows, caption=caption, text_columns=words, is_partial=is_partial)


def method(fit: ValidatedPath) -> list[str]:
    standardised = _(
        "Terms are standardised, so that the penalty treats them alike. The intercept is not "
        "penalised."
    )
    if not fit.validation:
        return [standardised]
    folds = _(
        "λ is chosen by {folds}-fold cross-validation within the training rows. Each fold fills "
        "gaps, encodes and scales from its own training rows."
    )
    simplest = _(
        "The one-standard-error λ is the strongest whose loss is within one standard error (SE) "
        "of the best: a simpler model that does about as well."
    )
    return [standardised, folds.format(folds=len(fit.validation.losses)), simplest]
