"""The Results tab: the confusion matrix, and the weights in the data's own units."""

from dataclasses import replace

import numpy as np

from boundarylab.figures.linear import by_influence, category_name, order_note
from boundarylab.figures.scores import confusion_rows
from boundarylab.locale import _
from boundarylab.locale.formats import UNDEFINED, listed, number, quoted, sentences
from boundarylab.views.blocks import Blocks, Button, Paragraph, Row, Stack, TextTable, notes
from boundarylab.views.context import Context
from boundarylab.views.work import assign
from engine.arrays import Bools, Floats
from engine.linear import uncertainty
from engine.metrics import confusion_matrix

from .narration import separation_note
from .settings import PENALTY, SOLVER, STEP, STEPS, TOLERANCE, WEIGHTS_OF
from .training import TrainingRun

MOST_WITH_ERRORS = 500  # coefficients; the covariance grows with their square
MOST_LISTED = 300


def results(run: TrainingRun, frame: int, ctx: Context) -> Blocks:
    problem = run.prepared.problem
    predicted = run.fit.at(frame).predict(run.prepared.X_scored)
    matrix = confusion_matrix(problem.y_scored, predicted, problem.classes)
    step = run.fit.history.steps[frame]
    caption = _("{rows}, at step {step}", rows=problem.scored_rows, step=step)
    confusion = TextTable(*confusion_rows(matrix, problem.dataset.classes), caption=caption)
    weights = [*_status(run, frame), *_weights(run, frame, ctx)]
    sides = [Stack([confusion], narrow=True), Stack(weights, key="weights")]
    yield Row(sides, align="top", spacious=True)


def reference_class(run: TrainingRun) -> int | None:
    """Softmax fixes only differences between classes. A separated class has no finite ones."""
    fit = run.fit
    if fit.classes == 2 or fit.multiclass == "ovr":
        return None
    if fit.separation and fit.coefficients.size <= MOST_WITH_ERRORS:
        return int(fit.separation.saturated.sum(axis=1).argmin())
    return 0


def estimates(run: TrainingRun, frame: int) -> tuple[Floats, Floats | None, Bools]:
    """Weights, their standard errors, and which have no finite optimum: each (outputs, 1 + terms).

    An error is NaN where there is none, as for a term that repeats others.
    """
    fit, design, reference = run.fit, run.prepared.design, reference_class(run)
    coefficients, separation = fit.history.coefficients[frame], fit.separation
    baseline = 0 if reference is None else coefficients[reference]
    weights = design.coefficients_in_own_units(coefficients - baseline)
    errors, infinite = None, np.zeros(weights.shape, dtype=bool)
    if not run.is_optimum(frame) or (separation and separation.complete):
        return weights, errors, infinite
    if separation:
        infinite = separation.infinite.copy()
    if not (run.settings.l1 or run.settings.l2) and weights.size <= MOST_WITH_ERRORS:
        X, y = run.prepared.X_train, run.prepared.problem.y_train
        spread = uncertainty(fit, X, y, reference=reference or 0)
        variances = design.covariance_in_own_units(spread.covariance).diagonal(axis1=-2, axis2=-1)
        errors = np.where(spread.identified, np.sqrt(np.abs(variances)), np.nan)
        infinite = spread.infinite.copy()
    if separation:
        # In the data's own units, the intercept is the score of the row whose terms are all 0.
        ways = separation.directions
        relative = ways if reference is None else ways - ways[:, [reference]]
        origin = -design.centre * design.factor
        infinite[:, 0] = replace(separation, directions=relative).infinite_at(origin)
    return weights, errors, infinite


def _status(run: TrainingRun, frame: int) -> Blocks:
    """Why the weights are not simply the optimum, and the way there."""
    separation, step = run.fit.separation, run.fit.history.steps[frame]
    said = separation_note(run, separation) if separation else ""
    if separation and separation.complete:
        where = _("These only show where the run stood at step {step}.", step=step)
        yield Paragraph(sentences(said, where), "warning")
        change = assign((PENALTY, "l2"), (STEP, None))
        yield Button(_("Add an L2 penalty"), change)
    elif not run.is_optimum(frame):
        where = _("Not the optimum: these are the weights at step {step}.", step=step)
        yield Paragraph(sentences(where, said), "warning")
        change = assign((SOLVER, "newton"), (STEPS, None), (TOLERANCE, None), (STEP, None))
        yield Button(_("Find the optimum by Newton's method"), change)
    elif separation:
        yield Paragraph(
            sentences(said, _("Those listed with a number are at their optimum.")), "info"
        )


def _weights(run: TrainingRun, frame: int, ctx: Context) -> Blocks:
    weights, errors, infinite = ctx.remember(estimates, run, frame)
    classes, reference, output = run.prepared.problem.dataset.classes, reference_class(run), 0
    subject, rival = classes[1], classes[reference or 0]
    if len(classes) > 2:
        names = {code: name for code, name in enumerate(classes) if code != reference}
        usual = min(names, key=lambda code: infinite[code].sum())
        yield (chosen := ctx.control(WEIGHTS_OF.but(names=names, default=usual)))
        output, subject = chosen.value, classes[chosen.value]
    caption = _("Log-odds of {name} against {rival}, in the data's own units.")
    if run.fit.multiclass == "ovr":
        caption = _("Log-odds of {name} against the rest, in the data's own units.")

    header, rows = [_("term"), _("weight"), _("odds ratio"), _("standard error")], []
    scaled, terms = run.fit.history.coefficients[frame], [_("intercept"), *run.terms]
    relative = scaled[output] - (0 if reference is None else scaled[reference])
    for j in by_influence(relative, run.prepared.X_train)[: 1 + MOST_LISTED]:
        term, weight = terms[j], weights[output, j]
        with np.errstate(over="ignore"):
            cells = [number(weight), number(np.exp(weight), 5) if j else ""]
        cells.append("" if errors is None else number(errors[output, j]))
        rows.append([term, *([_("no finite optimum"), "", ""] if infinite[output, j] else cells)])
    width = 3 if errors is None else 4
    if run.fit.separation and run.fit.separation.complete:
        width = 2  # odds ratios of arbitrary weights mean nothing
    caption = sentences(
        caption.format(name=quoted(subject), rival=quoted(rival)),
        order_note(len(run.terms), MOST_LISTED),
    )
    cut = [row[:width] for row in rows]
    yield TextTable(header[:width], cut, caption=caption, is_partial=len(run.terms) > MOST_LISTED)
    odds = _("An odds ratio, e to the weight, multiplies the odds when its term rises by 1.")
    influence = _("A term's influence is the size of its weight times its standard deviation.")
    has_redundant_terms = any(row[3] == UNDEFINED for row in rows)
    yield notes([odds if width > 2 else "", influence, *_notes(run, has_redundant_terms)])


def _notes(run: TrainingRun, has_redundant_terms: bool) -> list[str]:
    problem, design = run.prepared.problem, run.prepared.design
    names = problem.dataset.names
    said = []
    if references := [
        f"{names[each.column]}: {category_name(problem.dataset, each.column, each.reference)}"
        for each in design.encodings
        if each.reference is not None
    ]:
        text = listed(references, most=8)
        said.append(_("Categories are compared with the commonest: {names}.", names=text))
    if filled := [names[j] for j in design.numbers if np.isnan(problem.X_train[:, j]).any()]:
        said.append(_("Gaps are filled with the training median in {names}.", names=listed(filled)))
    if has_redundant_terms:
        said.append(
            _(
                "A term with – for its standard error is constant, or follows from other terms. "
                "Other values of its weight would fit just as well."
            )
        )
    if run.settings.l1 or run.settings.l2:
        said.append(_("Standard errors are left out, since a penalty biases the weights."))
    elif run.fit.coefficients.size > MOST_WITH_ERRORS:
        said.append(
            _("Standard errors are left out above {count} weights.", count=MOST_WITH_ERRORS)
        )
    return said
