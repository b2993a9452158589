"""The sidebar of every page: the dataset, its controls, and remarks on it."""

from contextlib import suppress

from boundarylab.choices.labelled import giveaway
from boundarylab.errors import DataError
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import quoted, sentences

from .blocks import Block, Blocks, Button, Control, FileInput, PageLink, Paragraph, Stack, notes
from .context import Context
from .data import Data
from .data_settings import DATA, DRAWN, UPLOAD
from .files import FileSlot
from .page import Page
from .work import Change, assign

DATA_PAGE = "data"


def source_control(usual: str, ctx: Context) -> Control:
    tables = {code: each.name for code, each in ctx.work.course_tables.items()}
    source = DATA.but(default=usual, options={**tables, **DATA.options})
    if upload := ctx.work.table.in_use:
        yours = _("Yours: {file}", file=upload.name)
        source = source.but(options={**source.options, UPLOAD: yours})
    return ctx.control(source)


def sidebar(page: Page, source: Control, data: Data, ctx: Context) -> list[Block]:
    remarks = [] if ctx.work.store.page == DATA_PAGE else list(_remarks(data, ctx))
    remarks += _wrong_files(ctx)
    return [
        source,
        FileInput(_("Upload a table"), ctx.work.table, "sidebar"),
        Stack(remarks, key="remarks"),
        *data.controls,
        _summary(page, data, ctx),
    ]


def refused_files(data: Data, ctx: Context) -> list[FileSlot]:
    slots = (ctx.work.table, ctx.work.test) if data.code == UPLOAD else (ctx.work.table,)
    return [slot for slot in slots if slot.refusal]


def _wrong_files(ctx: Context) -> Blocks:
    """A newer copy of a link's file has another fingerprint, but may have the same columns."""
    for slot in (ctx.work.table, ctx.work.test):
        if upload := slot.wrong_file(ctx.work.store):
            if upload is slot.in_use:
                text = _("This link was not made with {file}.", file=quoted(upload.name))
                yield Paragraph(text, "warning")
            setting = slot.overrides.fingerprint
            accept = assign((setting, upload.fingerprint))
            yield Button(_("Apply the link to this file anyway"), accept, key=setting.name)


def _summary(page: Page, data: Data, ctx: Context) -> Paragraph:
    if data.mapped is None:
        return Paragraph("")
    problem = data.plane.problem
    with suppress(DataError):  # the page itself says what is wrong
        problem = page.divide(data.plane, ctx).problem
    dataset, tested = problem.dataset, f"{len(problem.test):,}"
    if dataset.is_test is None:
        rows = ngettext(
            "{count} training row, {tested} test.",
            "{count} training rows, {tested} test.",
            len(problem.train),
            tested=tested,
        )
    else:
        rows = ngettext(
            "{count} training row, {tested} from the test file.",
            "{count} training rows, {tested} from the test file.",
            len(problem.train),
            tested=tested,
        )
    if held := len(problem.validation):
        rows = sentences(
            rows, ngettext("{count} validation row.", "{count} validation rows.", held)
        )
    features = ngettext("{count} feature.", "{count} features.", len(dataset.features))
    return notes([sentences(rows, features), *dataset.notes, *problem.notes, data.credit])


def _remarks(data: Data, ctx: Context) -> Blocks:
    """What the Data page has more to say about."""
    remarks: list[Block] = []
    for slot in refused_files(data, ctx):
        dismiss = Button(
            _("Dismiss"), discarding(slot), key=slot.waiting_overrides.prefix, quiet=True
        )
        remarks += [Paragraph(slot.refusal, "error"), dismiss]
    if data.code == UPLOAD and data.labelled and data.roles:
        if found := ctx.remember(giveaway, data.labelled, data.roles.of):
            text = _("{name} alone predicts the target almost perfectly.", name=quoted(found.name))
            remarks.append(Paragraph(text, "warning"))
        if count := sum(len(table.notes) for table in (data.table, data.test) if table):
            text = ngettext(
                "{count} note on how your data was read.",
                "{count} notes on how your data was read.",
                count,
            )
            remarks.append(Paragraph(text, "small"))
    yield from remarks
    if data.code == DRAWN:
        yield PageLink(_("Draw on the Data page"), DATA_PAGE, icon="draw")
    elif remarks or (data.error and data.code == UPLOAD and ctx.work.table.in_use):
        yield PageLink(_("See the Data page"), DATA_PAGE, icon="table")


def discarding(slot: FileSlot) -> Change:
    return lambda work: slot.discard_waiting()
