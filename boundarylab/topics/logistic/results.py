"""The weights in the data's own units, with odds ratios and standard errors."""

from dataclasses import dataclass

import numpy as np

from boundarylab.figures.linear import category_name, term_names
from boundarylab.locale.formats import listed, number, quoted
from engine.arrays import Floats, Ints
from engine.linear import uncertainty
from engine.metrics import confusion_matrix

from .training import Training

MOST_WITH_ERRORS = 500  # coefficients; the covariance grows with their square
MOST_LISTED = 300


@dataclass(frozen=True, eq=False)
class Results:
    confusion: Ints
    weights: Floats  # (outputs, 1 + terms); under softmax, differences from the first class's
    errors: Floats | None  # shaped alike; infinite for a weight that the data cannot pin down
    why_no_errors: str


def results_at(training: Training, frame: int) -> Results:
    prepared, model = training.prepared, training.fit.at(frame)
    problem, design = prepared.problem, prepared.design
    confusion = confusion_matrix(
        problem.y_scored, model.predict(prepared.X_scored), problem.classes
    )
    coefficients, errors = model.coefficients, None
    if is_relative(training):
        coefficients = coefficients - coefficients[0]
    if not (reason := _why_no_errors(training, frame)):
        spread = uncertainty(model, prepared.X_train, problem.y_train)
        variances = design.covariance_in_own_units(spread.covariance).diagonal(axis1=-2, axis2=-1)
        errors = np.where(spread.identified, np.sqrt(np.abs(variances)), np.inf)
    return Results(confusion, design.coefficients_in_own_units(coefficients), errors, reason)


def is_relative(training: Training) -> bool:
    """Softmax fixes only the differences between classes' weights."""
    return training.prepared.problem.classes > 2 and training.plan.multiclass == "softmax"


def _why_no_errors(training: Training, frame: int) -> str:
    fit, plan = training.fit, training.plan
    if plan.l1 or plan.l2:
        return "Standard errors are left out, since a penalty biases the weights."
    if fit.stop == "separated":
        return "There are no standard errors, since separated classes have no best weights."
    if not training.is_optimum(frame):
        return "Standard errors appear once the run has converged. Newton's method is quickest."
    if fit.coefficients.size > MOST_WITH_ERRORS:
        return f"Standard errors are left out for more than {MOST_WITH_ERRORS} weights."
    return ""


def weight_rows(
    training: Training, results: Results, output: int
) -> tuple[list[str], list[list[str]]]:
    """A header and rows for one output."""
    names = ["intercept", *term_names(training.prepared.problem.dataset, training.prepared.design)]
    weights = results.weights[output, : 1 + MOST_LISTED]
    with np.errstate(over="ignore"):
        odds = np.exp(weights)
    columns = {
        "term": names[: len(weights)],
        "weight": [number(each) for each in weights.tolist()],
        "odds ratio": ["", *(number(each, 5) for each in odds[1:].tolist())],
    }
    if results.errors is not None:
        errors = results.errors[output, : len(weights)].tolist()
        columns["standard error"] = [number(e) if e < np.inf else "not identified" for e in errors]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def weight_notes(training: Training, results: Results) -> list[str]:
    dataset, design = training.prepared.problem.dataset, training.prepared.design
    notes = ["An odds ratio, e to the weight, multiplies the odds when its term rises by 1."]
    if references := [
        f"{dataset.names[each.column]}: {category_name(dataset, each.column, each.reference)}"
        for each in design.encodings
        if each.reference is not None
    ]:
        notes.append(f"Categories are compared with the commonest: {listed(references, most=8)}.")
    gaps = np.isnan(training.prepared.problem.X_train).sum(axis=0)
    if filled := [dataset.names[j] for j in design.numbers if gaps[j]]:
        notes.append(f"Gaps are filled with the training median in {listed(filled)}.")
    if design.width > MOST_LISTED:
        notes.append(f"The first {MOST_LISTED} of {design.width:,} terms are listed.")
    return [*notes, *filter(None, [results.why_no_errors])]


def weights_caption(training: Training, output: int) -> str:
    classes = training.prepared.problem.dataset.classes
    if len(classes) == 2:
        subject, rival = classes[1], quoted(classes[0])
    else:
        subject, rival = (
            classes[output],
            quoted(classes[0]) if is_relative(training) else "the rest",
        )
    return f"Log-odds of {quoted(subject)} against {rival}, in the data's own units"
