"""The tab itself. Files are built when their button is pressed, from this visitor's model alone."""

from functools import partial
from itertools import dropwhile

import pandas as pd

from boundarylab.columns.values import label
from boundarylab.errors import DataError
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, quoted, sentences, shorten
from boundarylab.models.model import Model
from boundarylab.models.script import ROWS_FILE, SCRIPT_FILE, assemble, split_rows
from boundarylab.tables import Table, write_beside, write_csv
from boundarylab.topics.data.file_tabs import reading_controls
from boundarylab.topics.report.document import report_offer
from boundarylab.views.blocks import (
    Blocks,
    Button,
    Code,
    Columns,
    Download,
    FileInput,
    Heading,
    Paragraph,
    Row,
    Stack,
    TextTable,
    notes,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.sidebar import discarding
from engine.arrays import Progress

from .predictions import NewRows, answers, new_rows, tally
from .row_form import row_form
from .scoring import scored_table, scored_test_file
from .settings import TYPED_CELLS

PREDICTIONS_FILE = "boundary-lab-predictions.csv"
PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_LINES = 5, 2, 150


def takeaway(model: Model, data: Data, ctx: Context, added: tuple[str, ...] = ()) -> Blocks:
    """`added` names columns that the page made up, which a visitor's file need not have."""
    subject = _("Everything here is for the model as shown: {model}.", model=model.description)
    saving = _(
        "Save, in the play bar, gives the picture as a PNG, or the whole animation as one HTML "
        "file that plays offline, for slides. That file contains the plotted rows."
    )
    yield Paragraph(subject)
    predicting = [
        *report_offer(model, data, ctx),
        *_table_in_use(model, data, added, ctx),
        *_typed_row(model, data.table, ctx),
        *_uploaded_rows(model, data.table, added, ctx),
        Heading(_("Pictures")),
        Paragraph(saving),
    ]
    yield Columns([4, 5], [Stack(predicting), Stack(list(_script(model, ctx)))])


def _table_in_use(model: Model, data: Data, added: tuple[str, ...], ctx: Context) -> Blocks:
    yield Heading(_("Score the table in use"))
    order = _("Every row with its prediction, the surest first.")
    if model.problem.classes == 2:
        name = quoted(model.problem.dataset.classes[1])
        order = _("Every row with its prediction, the likeliest to be {name} first.", name=name)
    trained = _("A column marks the training rows, whose predictions flatter the model.")
    stem = data.origin(ctx.work.store.page).name
    build = partial(scored_table, model, data, added)
    downloads = [Download(_("Scored table (CSV)"), f"{stem}-scored.csv", build)]
    if data.test:
        build = partial(scored_test_file, model, data.test, data.table, added)
        downloads.append(Download(_("Scored test file (CSV)"), f"{stem}-test-scored.csv", build))
    yield Row([*downloads, Paragraph(sentences(order, trained), "small")])


def _typed_row(model: Model, table: Table | None, ctx: Context) -> Blocks:
    yield Heading(_("Predict one row"))
    form = row_form(model.problem, table, TYPED_CELLS, ctx)
    yield from form.blocks

    def build() -> bytes:
        return write_csv(pd.concat([form.cells, answers(model, form.X)], axis="columns"))

    answer = Paragraph(model.answer(model.predict_proba(form.X)[0]), "info")
    yield Row([answer, Download(_("This row (CSV)"), PREDICTIONS_FILE, build)])


def _answer(model: Model, rows: NewRows, progress: Progress) -> pd.DataFrame:
    return answers(model, rows.X, progress)


def _uploaded_rows(
    model: Model, training: Table | None, added: tuple[str, ...], ctx: Context
) -> Blocks:
    yield Heading(_("Predict another table"))
    slot = ctx.work.new_rows  # the file stays while the visitor tries other tabs and models
    yield FileInput(_("Rows to predict, with the same column names"), slot, "predict")
    if (file := slot.waiting) is None:
        return
    remove = Button(_("Remove these rows"), discarding(slot), quiet=True)
    yield Row([Paragraph(_("From {file}", file=quoted(file.name)), "small"), remove])
    overrides = slot.waiting_overrides
    try:
        table = overrides.read(file, ctx.get, ctx.runner, training)
        rows = ctx.remember(new_rows, model.problem.dataset, table, training, added)
    except DataError as error:
        yield Paragraph(str(error), "error")
        yield from reading_controls(file, overrides, True, ctx)
        return
    answered = ctx.remember(_answer, model, rows)
    build = partial(write_beside, rows.table, answered)
    download = Download(_("Predictions (CSV)"), PREDICTIONS_FILE, build)
    yield Row([Paragraph(tally(answered), "info"), download])
    yield _preview(rows.table.frame.iloc[:, :PREVIEW_COLUMNS], answered)
    yield notes(rows.notes)
    yield from reading_controls(file, overrides, False, ctx)


def _preview(given: pd.DataFrame, answered: pd.DataFrame) -> TextTable:
    rows = (each.iloc[:PREVIEW_ROWS].itertuples(index=False) for each in (given, answered))
    lines = [
        ["" if pd.isna(cell) else shorten(label(cell), 24) for cell in (*cells, name)]
        + [fixed(share) for share in shares]
        for cells, (name, *shares) in zip(*rows, strict=True)
    ]
    header = [shorten(name, 40) for name in (*given.columns, *answered.columns)]
    words, caption = range(given.shape[1] + 1), _("The first rows and columns")
    return TextTable(header, lines, caption=caption, text_columns=words, is_partial=True)


def write_script(model: Model, progress: Progress | None = None) -> str:
    problem = model.problem
    predicted = model.decide(model.predict_proba(problem.X_scored, progress))
    return assemble(problem, model.recipe(), float((predicted == problem.y_scored).mean()))


def _script(model: Model, ctx: Context) -> Blocks:
    yield Heading(_("In scikit-learn"))
    code = ctx.remember(write_script, model)
    same = _("The script prepares the rows as the page does, and reaches the same model.")
    yield notes(model.recipe().differences or [same], "plain")
    script = Download(_("Script (Python)"), SCRIPT_FILE, lambda: code)
    rows = Download(_("Its rows (CSV)"), ROWS_FILE, lambda: write_csv(split_rows(model.problem)))
    yield Row([script, rows, Paragraph(_("Keep both in one folder."), "small")])
    # The opening remarks are already on the page.
    lines = list(dropwhile(lambda line: line.startswith("#"), code.splitlines()))
    if len(lines) > PREVIEW_LINES:
        lines[PREVIEW_LINES:] = ["# " + _("Download the script for the rest.")]
    yield Code("\n".join(lines))
