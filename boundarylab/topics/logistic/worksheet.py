"""An update's arithmetic: in brief beside the map, and row by row on the worksheet."""

import numpy as np

from boundarylab.figures.linear import by_influence, selection_note
from boundarylab.figures.scene import TablePanel, Words
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import fixed, number, quoted, sentences, shorten
from boundarylab.views.blocks import Block, Blocks, Button, Paragraph, Row, Stack, TextTable, notes
from boundarylab.views.context import Context
from boundarylab.views.model_settings import SCALING
from boundarylab.views.work import assign
from engine.arrays import Floats, Ints
from engine.linear import row_errors

from .settings import WEIGHTS_OF
from .starting_weights import weight_boxes
from .training import TrainingRun

ROWS_IN_SIGHT, MOST_ROWS = 12, 200
MOST_TERMS = 4  # besides the intercept


def _rule(run: TrainingRun) -> tuple[str, str, dict[str, Floats]]:
    """The update rule, the name of its direction, and the columns that end its table."""
    history, settings = run.fit.history, run.settings
    rule, direction = _("new = old − {rate} × {direction}"), _("gradient")
    ending = {_("new"): history.coefficients}
    if settings.solver == "newton":
        direction = _("Newton step") if settings.l1 else _("H⁻¹·gradient")
    elif settings.l1:
        rule, ending = (
            _("new = old − {rate} × {direction} − L1"),
            {"L1": history.shrinkage} | ending,
        )
    return rule, direction, ending


def update_panel(run: TrainingRun, lines: int) -> TablePanel:
    """The first output's most influential coefficients, in each frame."""
    history, settings, (rule, direction, ending) = run.fit.history, run.settings, _rule(run)
    columns = {_("old"): history.previous, direction: history.directions} | ending
    titles = [rule.format(rate=number(rate), direction=direction) for rate in history.rates]
    rows: list[list[Words]] = [[[_("step {step}", step=step) for step in history.steps], *columns]]
    labels, shown = [_("intercept"), *run.terms], list(range(1 + len(run.terms)))
    if is_partial := len(labels) > lines:
        shown = by_influence(run.fit.coefficients[0], run.prepared.X_train)[:lines]
    cells = [[_cells(values[:, 0, j]) for values in columns.values()] for j in shown]
    # The rule gave neither the start nor a restart, so these frames show only the new weights.
    for frame in [0, *history.restarts.nonzero()[0]]:
        titles[frame] = _("Starting again from zero") if frame else _("The starting weights")
        for column in (column for line in cells for column in line[:-1]):
            column[frame] = ""
    rows += [[labels[j], *line] for j, line in zip(shown, cells, strict=True)]
    note = sentences(
        _("For {name}.", name=quoted(run.problem.dataset.classes[0])) * (run.problem.classes > 2),
        selection_note(len(shown) - 1, len(run.terms)),
        _("Features are scaled.") * (run.prepared.design.scaling != "none"),
        _("H is the Hessian.") * (settings.solver == "newton" and not settings.l1),
    )
    return TablePanel(titles, rows, is_partial=is_partial, note=note, span=4, tall=1)


def worksheet(run: TrainingRun, frame: int, ctx: Context) -> Blocks:
    problem, history = run.problem, run.fit.history
    yield from weight_boxes(run.prepared, run.settings, ctx)
    if len(history) < 2:
        return
    output, name, controls = 0, problem.dataset.classes[1], []
    if problem.classes > 2:
        names = dict(enumerate(problem.dataset.classes))
        chosen = ctx.control(WEIGHTS_OF.but(names=names, default=0))
        output, name, controls = chosen.value, names[chosen.value], [chosen]
    is_scaled = run.prepared.design.scaling != "none"
    unscale = [Button(_("Work in the data's own units"), assign((SCALING, "none")))] * is_scaled
    opening = _(
        "Step {step}, from the weights just before it. y is 1 for {name}, and otherwise 0.",
        step=history.steps[frame],
        name=quoted(name),
    )
    scaled = _("The features are scaled, and the weights with them.") * is_scaled
    yield Paragraph(sentences(opening, scaled))
    if controls or unscale:
        yield Row([*controls, *unscale], key="controls-worksheet", align="bottom")
    yield from ctx.remember(update_tables, run, frame, output)


def _cells(values: Floats) -> list[str]:
    return [fixed(value, 4) for value in values.tolist()]


def update_tables(run: TrainingRun, frame: int, output: int) -> list[Block]:
    prepared, history, settings = run.prepared, run.fit.history, run.settings
    used = history.rows[frame] if len(history.rows[frame]) else np.arange(len(prepared.X_train))
    X = prepared.X_train[used] if settings.is_stochastic else prepared.X_train
    y = prepared.problem.y_train[used]
    worked = row_errors(history.previous[frame], X, y, settings.multiclass)
    z, p, errors = (each[output] for each in worked)
    shown = sorted(by_influence(run.fit.coefficients[output], prepared.X_train)[: 1 + MOST_TERMS])
    x = np.column_stack([np.ones(len(X)), X[:, [j - 1 for j in shown[1:]]]])
    terms = [shorten([_("intercept"), *run.terms][j], 24) for j in shown]
    tables = [
        _rows(prepared.problem.train[used], terms, x, z, p, errors),
        _update(run, (frame, output, shown), terms, errors @ x, len(used)),
    ]
    is_whole = len(shown) == 1 + len(run.terms)
    said = [_("z is the intercept plus each weight times its x. For the intercept, x is 1.")]
    if prepared.problem.classes > 2 and settings.multiclass == "softmax":
        said.append(_("p is e to this class's z, divided by the sum of those of all classes."))
    else:
        said.append("p = 1 / (1 + e⁻ᶻ)")
    if not is_whole:
        said.append(
            sentences(selection_note(MOST_TERMS, len(run.terms)), _("z includes every term."))
        )
    if history.restarts[frame]:
        said.append(_("Newton's method found no useful step, so it starts again from zero."))
    elif settings.solver == "newton" and is_whole and not settings.l1 and run.fit.classes == 2:
        hessian = (x.T * p * (1 - p)) @ x / len(x) + settings.l2 * np.diag(np.sign(shown))
        caption = _("H: the mean of p·(1 − p)·x·x for each pair of terms, plus any L2 penalty")
        lines = [[term, *_cells(line)] for term, line in zip(terms, hessian, strict=True)]
        tables.insert(1, TextTable(["", *terms], lines, caption=caption))
    sides = [Stack(tables[:1], narrow=True), Stack(tables[1:], narrow=True)]
    return [Row(sides, align="top"), notes(said)]


def _rows(
    rows: Ints, terms: list[str], x: Floats, z: Floats, p: Floats, errors: Floats
) -> TextTable:
    products, listed = errors[:, None] * x, slice(MOST_ROWS)
    error = "p − y".replace(" ", "\N{NO-BREAK SPACE}")
    header = [_("row"), *terms[1:], "y", "z", "p", error, *(f"({error})·{t}" for t in terms[1:])]
    numbers = np.column_stack([z[listed], p[listed], products[listed]])
    lines = [
        [f"{row + 1:,}", *(number(v, 6) for v in values[1:]), str(round(y)), *_cells(worked)]
        for row, values, y, worked in zip(rows[listed], x, p - errors, numbers, strict=False)
    ]
    blank, others = [""] * (len(terms) + 2), products[MOST_ROWS:]
    if len(others):
        lines.append([_("{count} more", count=len(others)), *blank, *_cells(others.sum(axis=0))])
    lines.append([_("sum"), *blank, *_cells(products.sum(axis=0))])
    caption = _("This step uses {rows}.", rows=quantities.rows(len(rows)))
    caption = sentences(caption, _("Scroll for more.") if len(rows) > ROWS_IN_SIGHT else "")
    strong = [len(lines) - 1]
    return TextTable(header, lines, caption=caption, strong=strong, is_partial=len(others) > 0)


def _update(
    run: TrainingRun, at: tuple[int, int, list[int]], terms: list[str], sums: Floats, rows: int
) -> TextTable:
    """`at` is the frame, the output and the coefficients."""
    history, settings, (rule, direction, ending) = run.fit.history, run.settings, _rule(run)
    columns = {_("sum"): sums}
    if settings.l2:
        columns[_("sum / {count}", count=rows)] = sums / rows
        columns[_("λ × old")] = settings.l2 * history.previous[at] * np.sign(at[2])
        columns[_("gradient")] = history.gradients[at]
    else:
        columns[_("gradient = sum / {count}", count=rows)] = history.gradients[at]
    if settings.solver == "newton":
        columns[direction] = history.directions[at]
    columns |= {name: each[at] for name, each in ({_("old"): history.previous} | ending).items()}
    lines = [[*line] for line in zip(terms, *map(_cells, columns.values()), strict=True)]
    caption = rule.format(rate=number(history.rates[at[0]], 6), direction=direction)
    return TextTable([_("term"), *columns], lines, caption=caption)
