"""The choice of λ in numbers, and the weights that survive it."""

import numpy as np

from boundarylab.locale.formats import UNDEFINED, counted, fixed, number, percent, quoted
from engine.linear.penalties import penalty, penalty_sums

from .study import Study

Rows = tuple[list[str], list[list[str]]]
MOST_LISTED = 200


def choices(study: Study, frame: int) -> Rows:
    problem, validation = study.terms.problem, study.validation
    frames = {"As shown": frame}
    if validation:
        frames |= {"Best": validation.best, "One standard error": validation.one_standard_error}

    def held_out(at: int) -> str:
        if validation is None:
            return UNDEFINED
        return f"{fixed(validation.mean[at])} ± {fixed(validation.standard_error[at])}"

    header = ["", "λ", "weights not zero", "training loss", "cross-validated loss ± SE"]
    return [*header, f"{problem.judged_on} accuracy (baseline {percent(problem.baseline)})"], [
        [
            name,
            number(study.path.strengths[at], 3),
            f"{study.survivors[at]:,}",
            fixed(study.on_training[0][at]),
            held_out(at),
            percent(1 - study.on_scored[1][at] / len(problem.scored)),
        ]
        for name, at in frames.items()
    ]


def objective(study: Study, frame: int) -> str:
    """What the fit minimises, first in symbols and then in this fit's numbers."""
    path, loss = study.path, study.on_training[0][frame]
    strength, ratio = float(path.strengths[frame]), path.l1_ratio
    absolute, squared = (number(float(each)) for each in penalty_sums(path.coefficients[frame]))
    form = f"({number(ratio)} × {{0}} + {number(1 - ratio)} × ½ × {{1}})"
    form = {1.0: "{0}", 0.0: "½ × {1}"}.get(ratio, form)
    total = loss + float(penalty(path.coefficients[frame], strength, ratio))
    return (
        f"The fit minimises  training loss + λ × {form.format('Σ|w|', 'Σw²')}  =  "
        f"{fixed(loss, 4)} + {number(strength)} × {form.format(absolute, squared)}"
        f"  =  {fixed(total, 4)}."
    )


def survivors(study: Study, frame: int) -> Rows:
    """The intercepts, then the weights that are not zero, largest first."""
    terms, coefficients = study.terms, study.path.coefficients[frame]
    own = coefficients.copy()
    real = slice(1 + terms.real)
    own[:, real] = terms.prepared.design.coefficients_in_own_units(coefficients[:, real])
    order = np.argsort(-np.abs(study.weights[frame]), kind="stable")
    listed = order[: min(study.survivors[frame], MOST_LISTED)]
    places = [(k, 0) for k in range(len(own))]
    places += zip(
        study.output_of[listed].tolist(), (1 + study.term_of[listed]).tolist(), strict=True
    )
    names, classes = ["intercept", *terms.names], terms.problem.dataset.classes
    many = len(classes) > 2
    return [*["class"] * many, "term", "standardised", "in the data's units"], [
        [*[classes[k]] * many, names[j], number(coefficients[k, j]), number(own[k, j])]
        for k, j in places
    ]


def survivors_caption(study: Study, frame: int) -> str:
    classes, count = study.terms.problem.dataset.classes, int(study.survivors[frame])
    subject = f"the log-odds of {quoted(classes[1])}" if len(classes) == 2 else "softmax scores"
    which = f"The {MOST_LISTED} largest of " * (count > MOST_LISTED)
    return f"{which}{counted(count, 'surviving weight')}, for {subject}"


def method(study: Study) -> list[str]:
    notes = [
        "Terms are standardised, so that the penalty treats them alike. The intercept is not "
        "penalised."
    ]
    if study.validation:
        notes += [
            f"λ is chosen by {len(study.validation.losses)}-fold cross-validation within the "
            "training rows. Each fold fills gaps, encodes and scales from its own training rows.",
            "The one-standard-error λ is the strongest whose loss is within one standard error "
            "(SE) of the best: a simpler model that does about as well.",
        ]
    return notes
