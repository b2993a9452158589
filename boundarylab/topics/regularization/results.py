"""The choice of λ in numbers, and the weights that survive it."""

import numpy as np

from boundarylab.figures.linear import order_note
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import UNDEFINED, fixed, number, percent, quoted, sentences
from engine.linear.penalties import penalty, penalty_sums

from .paths import ValidatedPath

Rows = tuple[list[str], list[list[str]]]
MOST_LISTED = 200


def choices(fit: ValidatedPath, frame: int) -> Rows:
    problem, validation = fit.terms.problem, fit.validation
    frames = {_("As shown"): frame}
    if validation:
        frames |= {
            _("Best"): validation.best,
            _("One standard error"): validation.one_standard_error,
        }

    def held_out(at: int) -> str:
        if validation is None:
            return UNDEFINED
        return f"{fixed(validation.mean[at])} ± {fixed(validation.standard_error[at])}"

    header = ["", "λ", _("weights not zero"), _("training loss"), _("cross-validated loss ± SE")]
    return [
        *header,
        _(
            "{accuracy} (baseline {baseline})",
            accuracy=problem.accuracy_label,
            baseline=percent(problem.baseline),
        ),
    ], [
        [
            name,
            number(fit.path.strengths[at], 3),
            f"{fit.survivors[at]:,}",
            fixed(fit.on_training[0][at]),
            held_out(at),
            percent(1 - fit.on_scored[1][at] / len(problem.scored)),
        ]
        for name, at in frames.items()
    ]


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


def survivors(fit: ValidatedPath, frame: int) -> Rows:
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
    many = len(classes) > 2
    return [*[_("class")] * many, _("term"), _("standardised"), _("in the data's units")], [
        [*[classes[k]] * many, names[j], number(coefficients[k, j]), number(own[k, j])]
        for k, j in places
    ]


def survivors_caption(fit: ValidatedPath, frame: int) -> str:
    classes, count = fit.terms.problem.dataset.classes, int(fit.survivors[frame])
    return sentences(
        _("Not zero: {weights}.", weights=quantities.weights(count)),
        order_note(count, MOST_LISTED),
        _("They give the log-odds of {name}.", name=quoted(classes[1]))
        if len(classes) == 2
        else _("They give the softmax scores."),
    )


def method(fit: ValidatedPath) -> list[str]:
    notes = [
        _(
            "Terms are standardised, so that the penalty treats them alike. The intercept is not "
            "penalised."
        )
    ]
    if fit.validation:
        notes += [
            _(
                "λ is chosen by {folds}-fold cross-validation within the training rows. Each fold "
                "fills gaps, encodes and scales from its own training rows.",
                folds=len(fit.validation.losses),
            ),
            _(
                "The one-standard-error λ is the strongest whose loss is within one standard error "
                "(SE) of the best: a simpler model that does about as well."
            ),
        ]
    return notes
