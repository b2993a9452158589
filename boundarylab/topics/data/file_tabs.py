"""The tabs about files: the preview, the test file and pasted cells."""

from pathlib import PurePath

from boundarylab.choices.labelled import label_dataset
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import quoted, sentences, shorten
from boundarylab.tables import Table, write_csv
from boundarylab.tables.upload import Upload
from boundarylab.views.blocks import (
    Blocks,
    Button,
    Download,
    Expander,
    FileInput,
    Heading,
    Paragraph,
    PasteBox,
    Stack,
    TextTable,
    notes,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import TEST_FILE, UPLOAD
from boundarylab.views.files import Overrides
from boundarylab.views.sidebar import discarding, refused_files
from boundarylab.views.work import Change, Work, assign

from . import findings, settings

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 50
OPENING_LINES = 12


def unread_files(data: Data, ctx: Context) -> Blocks:
    """A new file that could not be read gets another chance, while the old one stays in use."""
    for slot in refused_files(data, ctx):
        if slot.waiting:
            overrides = slot.waiting_overrides
            discard = Button(_("Discard this file"), discarding(slot), key=overrides.prefix)
            controls = reading_controls(slot.waiting, overrides, True, ctx)
            controls = iter(()) if slot.wrong_file(ctx.work.store) else controls
            yield Stack([Paragraph(slot.refusal, "error"), *controls, discard], border=True)


def preview_tab(data: Data, ctx: Context) -> Blocks:
    slot = ctx.work.table
    yield Paragraph(data.error, "error")
    if data.code == UPLOAD and slot.in_use:
        yield from _file(slot.in_use, slot.overrides, data.table, ctx)
        yield Button(_("Remove this file"), Work.forget_files, icon="delete")
    elif data.problem:
        table = data.table or ctx.remember(label_dataset, data.problem.dataset).table
        yield _cells(table)
        yield csv_download(table, PurePath(data.code).stem)


def test_file_tab(data: Data, ctx: Context) -> Blocks:
    slot = ctx.work.test
    yield Paragraph(
        _(
            "Score the models on the rows of a second file, and train them on every row of the "
            "first. Columns are matched by name, or by position if a file has no header."
        )
    )
    if data.code != UPLOAD or data.labelled is None:
        yield Paragraph(_("First upload the training table in the sidebar, or paste it."), "info")
        return
    yield FileInput(_("Upload test rows"), slot, "page-test")
    yield Paragraph(data.error, "error")
    if (upload := slot.in_use) is None:
        return
    if not ctx.get(TEST_FILE):
        off = _("{file} is switched off, so the first file is split.", file=quoted(upload.name))
        yield Paragraph(off, "info")
        yield Button(_("Switch it on"), assign((TEST_FILE, True)))
        return
    if data.problem:
        scored = ngettext(
            "Test scores now come from {count} row of this file.",
            "Test scores now come from {count} rows of this file.",
            len(data.problem.test),
        )
        yield Paragraph(scored, "info")
        yield notes([*data.problem.dataset.notes, *data.problem.notes])
    yield from _file(upload, slot.overrides, data.test, ctx)
    yield Button(_("Remove the test file"), Work.forget_test_file, icon="delete")


def paste_tab() -> Blocks:
    def pasted(cells: str) -> Change:
        def change(work: Work) -> None:
            work.table.receive(work.store, _("Pasted cells"), cells.encode())
            work.set(settings.VIEW, "table")

        return change

    yield PasteBox(
        _("Copy cells in a spreadsheet, with their header row, and paste them here"),
        _("hours, sleep, passed\n2, 6.5, no\n7, 8, yes\n5, 7, yes"),
        _("Use these cells"),
        pasted,
    )


def csv_download(table: Table, name: str) -> Download:
    frame = table.frame
    return Download(_("Download as CSV"), f"{name}.csv", lambda: write_csv(frame), frame.empty)


def reading_controls(upload: Upload, overrides: Overrides, unread: bool, ctx: Context) -> Blocks:
    yield ctx.toolbar(*overrides.applicable(upload), key=f"reading-{overrides.prefix}")
    if lines := upload.opening_lines(overrides.options(upload, ctx.get).encoding, OPENING_LINES):
        rows = [(str(row), shorten(line, 140)) for row, line in enumerate(lines, 1)]
        table = TextTable((_("row"), _("text")), rows, text_columns=(1,), is_partial=True)
        key = f"saved-{overrides.prefix}-{unread}"
        yield Expander(_("First lines, as saved"), key, [table], expanded=unread)


def _file(upload: Upload, overrides: Overrides, table: Table | None, ctx: Context) -> Blocks:
    yield Heading(quoted(upload.name))
    yield from reading_controls(upload, overrides, table is None, ctx)
    if table:
        yield Paragraph(findings.how_read(table), "small")
        yield notes(table.notes or [_("Nothing was skipped or assumed.")], "info")
        yield _cells(table)


def _cells(table: Table) -> Stack:
    header, cells, words = findings.preview(table, PREVIEW_ROWS, PREVIEW_COLUMNS)
    shown, rows = "", len(cells)
    if (columns := len(header)) < table.frame.shape[1]:
        shown = _("Shown: the first {rows} rows of {columns} columns.", rows=rows, columns=columns)
    elif rows < len(table.frame):
        shown = _("Shown: the first {rows} rows.", rows=rows)
    caption = " · ".join([findings.size_of(table), sentences(shown, _("Empty cells are missing."))])
    preview = TextTable(header, cells, caption=caption, text_columns=words, is_partial=bool(shown))
    return Stack([preview], key="preview")
