"""The Results tab: the table that R prints, the deviance, and the confusion matrix."""

import numpy as np

from boundarylab.figures.linear import TERMS_IN_SIGHT, order_note
from boundarylab.figures.scores import confusion_rows
from boundarylab.locale import _
from boundarylab.locale.formats import UNDEFINED, fixed, listed, number, quoted, sentences
from boundarylab.views.blocks import Block, Blocks, Button, Paragraph, Row, Stack, TextTable, notes
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.work import assign
from engine.arrays import Floats
from engine.linear import aic, deviance, loss_and_errors, null_deviance, wald_test
from engine.metrics import confusion_matrix

from .columns import reference_controls, reference_note, shortcuts
from .estimates import Estimates, estimates, reference_class, why_no_errors
from .narration import separation_note
from .settings import PENALTY, SOLVER, STEP, STEPS, TOLERANCE, WEIGHTS_OF
from .training import TrainingRun

MOST_LISTED = 300
THOUSANDS_FROM = 10_000  # books give a column with such amounts in thousands


def results(run: TrainingRun, frame: int, data: Data, ctx: Context) -> Blocks:
    problem, found = run.problem, ctx.remember(estimates, run, frame)
    output, subject, controls = choose_output(found, data, ctx)
    yield from status(run, frame)
    yield _coefficients(found, output, subject)
    yield notes([why_no_errors(run, frame), *_notes(found, output)])
    yield from controls
    predicted = run.fit.at(frame).predict(run.prepared.X_scored)
    matrix = confusion_matrix(problem.y_scored, predicted, problem.classes)
    step = run.fit.history.steps[frame]
    caption = _("{rows}, at step {step}", rows=problem.scored_rows, step=step)
    confusion = TextTable(*confusion_rows(matrix, problem.dataset.classes), caption=caption)
    sides = [Stack([each], narrow=True) for each in (_deviances(found, output), confusion)]
    yield Row(sides, align="top", spacious=True)


def choose_output(found: Estimates, data: Data, ctx: Context) -> tuple[int, str, list[Block]]:
    """The output to show, a sentence that names it, and the controls of the table."""
    run, controls = found.run, reference_controls(found.run.prepared, data, ctx)
    classes, reference, output = run.problem.dataset.classes, reference_class(run), 0
    subject, rival = classes[1], classes[reference or 0]
    if len(classes) > 2:
        names = {code: name for code, name in enumerate(classes) if code != reference}
        usual = min(names, key=lambda code: found.infinite[code].sum())
        controls.insert(0, chosen := ctx.control(WEIGHTS_OF.but(names=names, default=usual)))
        output, subject = chosen.value, classes[chosen.value]
    text = _("The odds are those of {name} against {rival}.")
    if run.fit.multiclass == "ovr":
        text = _("The odds are those of {name} against the rest.")
    controls += shortcuts(data, ctx)
    row: list[Block] = [Row(controls, key="controls-table", align="bottom")] if controls else []
    return output, text.format(name=quoted(subject), rival=quoted(rival)), row


def status(run: TrainingRun, frame: int) -> Blocks:
    """Why the weights are not simply the optimum, and the way there."""
    separation, step = run.fit.separation, run.fit.history.steps[frame]
    said = separation_note(run, separation) if separation else ""
    if run.is_separated:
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
        others = _("Those listed with a number are at their optimum.")
        yield Paragraph(sentences(said, others), "info")


def _precise(value: float) -> str:
    """Four decimal places or four significant figures, whichever says more."""
    return fixed(value, 4) if abs(value) >= 0.1 else number(value)


def as_r_prints(z: Floats) -> list[str]:
    """To three decimal places, or fewer if those give every one four significant figures."""
    places = max(len(f"{each:.4g}".partition(".")[2]) for each in z.round(3))
    return [fixed(each, places) for each in z.round(3)]


def ratio_texts(log_odds_ratio: float, low: float, high: float) -> tuple[str, str]:
    """An odds ratio and its interval. Those close to 1 get the digits that tell them from it."""
    digits = 4 + (abs(log_odds_ratio) < 0.01) + (abs(log_odds_ratio) < 0.001)
    with np.errstate(over="ignore"):
        ratio, start, end = (number(each, digits) for each in np.exp([log_odds_ratio, low, high]))
    return ratio, UNDEFINED if np.isnan(low) else _("{low} to {high}", low=start, high=end)


def _coefficients(found: Estimates, output: int, subject: str) -> TextTable:
    run, weights = found.run, found.weights[output]
    terms, order = [_("intercept"), *run.terms], found.order(output)[: 1 + MOST_LISTED]
    columns = {_("estimate"): [_precise(weights[j]) for j in order]}
    if found.errors is not None:
        errors = found.errors[output, order]
        z, p = wald_test(weights[order], errors)
        columns[_("standard error")] = list(map(_precise, errors))
        columns["z"] = as_r_prints(z)
        columns["p"] = ["< 0.0001" if each < 0.0001 else fixed(each, 4) for each in p]
    if not run.is_separated:  # else the weights are arbitrary
        ratios = found.log_odds_ratios(output)
        texts = [ratio_texts(*ratios[:, j]) if found.amounts[j] > 0 else ("", "") for j in order]
        columns[_("odds ratio")] = [each[0] for each in texts]
        if found.errors is not None:
            columns[_("95% interval")] = [each[1] for each in texts]
        columns[_("per")] = list(map(found.per, order))
    endless = [_("no finite optimum"), *[""] * (len(columns) - 1)]
    rows = [
        [terms[j], *(endless if found.infinite[output, j] else cells)]
        for j, *cells in zip(order, *columns.values(), strict=True)
    ]
    count = len(run.terms)
    caption = sentences(
        _("Estimates are log-odds, in the data's own units."),
        subject,
        order_note(count, MOST_LISTED) if count > TERMS_IN_SIGHT else "",
    )
    return TextTable([_("term"), *columns], rows, caption=caption, is_partial=count > MOST_LISTED)


def _deviances(found: Estimates, output: int) -> TextTable:
    run, y, scaled = found.run, found.run.problem.y_train, found.scaled
    if run.fit.multiclass == "ovr":  # each class has a model of its own
        y, scaled = (y == output).astype(np.intp), scaled[[output]]
    intercepts = max(len(scaled) - 1, 1)
    residual = deviance(float(loss_and_errors(scaled, run.prepared.X_train, y)[0]), len(y))
    header = ["", _("value")]
    rows = [[_("null deviance"), number(null_deviance(y), 5)], [_("deviance"), number(residual, 5)]]
    if free := found.rank * intercepts:
        header.append(_("degrees of freedom"))
        for row, used in zip(rows, (intercepts, free), strict=True):
            row.append(f"{len(y) * intercepts - used:,}")
        rows.append([_("AIC"), number(aic(residual, free), 5), ""])
    return TextTable(header, rows, caption=_("Fit to the training rows: lower is better"))


def _notes(found: Estimates, output: int) -> list[str]:
    run, errors = found.run, found.errors
    problem, design = run.problem, run.prepared.design
    names, said = problem.dataset.names, []
    if design.degree > 1:
        said.append(_("With polynomial features, a number has no single odds ratio."))
    elif design.numbers and not run.is_separated:
        said.append(_("An odds ratio multiplies the odds for each rise of the amount under “per”."))
    said.append(reference_note(run.prepared))
    if errors is not None:
        text = _("In thousands, {name} has the estimate {estimate} and the standard error {error}.")
        for j in np.flatnonzero((found.amounts >= THOUSANDS_FROM) & ~found.infinite[output])[:2]:
            estimate, error = (_precise(1000 * each[output, j]) for each in (found.weights, errors))
            said.append(text.format(name=quoted(run.terms[j - 1]), estimate=estimate, error=error))
    if len(run.terms) > TERMS_IN_SIGHT:
        said.append(_("A term's influence is the size of its weight times its standard deviation."))
    if filled := [names[j] for j in design.numbers if np.isnan(problem.X_train[:, j]).any()]:
        text = _("Gaps are filled with the training median in {names}; R would drop those rows.")
        said.append(text.format(names=listed(filled)))
    if errors is not None and np.isnan(errors[output]).any():
        aliased = _(
            "A term with – for its standard error is constant, or follows from other terms. "
            "Other values of its weight would fit just as well."
        )
        said.append(aliased)
    if len(problem.test) and problem.dataset.is_test is None:
        text = _(
            "Fitted to {count} of {total} rows. To match a book or R, set the test rows to 0%."
        )
        said.append(
            text.format(count=f"{len(problem.train):,}", total=f"{len(problem.dataset.y):,}")
        )
    return said
