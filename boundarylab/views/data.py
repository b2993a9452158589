"""From the visitor's choices to a split problem and its map, with a control for each choice."""

import re
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import pandas as pd

from boundarylab.choices import build_dataset
from boundarylab.choices.labelled import Labelled, with_roles
from boundarylab.columns.values import NO_CODE, as_categories
from boundarylab.datasets import sizes
from boundarylab.datasets.builtin import GENERATED, SAMPLES, Population
from boundarylab.datasets.dataset import Dataset
from boundarylab.datasets.drawing import Drawing
from boundarylab.datasets.problem import Problem, keep_columns, split
from boundarylab.errors import DataError
from boundarylab.figures.offline import Origin
from boundarylab.figures.plane import Plane
from boundarylab.locale import _
from boundarylab.locale.formats import shorten
from boundarylab.tables import ReadOptions, Table, TableError, read_table
from boundarylab.tables.upload import Upload
from engine.prepare import telling_columns

from . import data_settings as settings
from .blocks import Block, Blocks, Expander, FileInput
from .context import Context
from .files import FileSlot, Overrides, as_file
from .reading_settings import FINGERPRINT
from .table_choices import Roles, choose_roles, choose_target
from .work import TABLE_READING, TEST_READING

TINY_TABLE = 19  # rows; textbook tables train on all of theirs, so the numbers match the book
ENOUGH_ILL = 50  # a rarer illness starts with more rows, so that some ill are left to test on

MapColumns = Callable[[Problem], list[int]]


@dataclass
class Data:
    """As far as the visitor's choices lead: to a map or, short of it, to `error`."""

    code: str
    name: str = ""  # the file's, or the dataset's label
    labelled: Labelled | None = None  # for tables only, like `roles`
    roles: Roles | None = None
    test: Table | None = None
    test_name: str = ""
    population: Population | None = None  # for generated points only
    problem: Problem | None = None  # with all its features, even if the model gets only two
    mapped: Plane | None = None
    error: str = ""
    controls: list[Block] = field(default_factory=list)

    @property
    def plane(self) -> Plane:
        """The problem that models learn from, and its map."""
        if self.mapped is None:
            raise DataError(self.error)
        return self.mapped

    @property
    def table(self) -> Table | None:
        """None for generated or drawn points."""
        return self.labelled.table if self.labelled else None

    @property
    def is_from_file(self) -> bool:
        """The visitor's or the course's."""
        return self.code not in (*GENERATED, *SAMPLES, settings.DRAWN)

    @property
    def credit(self) -> str:
        sample = SAMPLES.get(self.code)
        return _("Data: {credit}", credit=_(sample.credit)) if sample else ""

    def origin(self, page: str) -> Origin:
        """Names the data and its target, for the files that are saved from a page."""
        data, target = shorten(self.name, 80), self.problem.dataset.target if self.problem else ""
        subject = _("Data: {data} · Target: {target}", data=data, target=shorten(target, 60))
        stem = PurePath(self.name).stem if self.is_from_file else self.code
        words = re.findall(r"\w+", f"{page} {stem[:30]} {target[:25]}")
        return Origin("-".join(["boundary-lab", *words]), subject if target else data)


def usual_map(problem: Problem) -> list[int]:
    return telling_columns(problem.X_train, problem.y_train, problem.dataset.categorical)


def choose_data(code: str, map_columns: MapColumns, ctx: Context) -> Data:
    upload = ctx.work.table.in_use if code == settings.UPLOAD else ctx.work.course_tables.get(code)
    data = Data(code, upload.name if upload else _(settings.DATA.options[code]))
    try:
        for control in _choose(data, map_columns, ctx):
            data.controls.append(control)
    except DataError as error:
        data.error = str(error)
    return data


def _choose(data: Data, map_columns: MapColumns, ctx: Context) -> Blocks:
    if data.code in GENERATED:
        dataset, share, seed = yield from _generated(data, ctx)
    elif data.code == settings.DRAWN:
        # A point that was added to make a difference must be learnt from.
        share, seed = yield from _choose_split(False, ctx)
        dataset = _drawn(ctx)
    else:
        dataset, share, seed = yield from _from_table(data, ctx)
    problem = data.problem = ctx.remember(split, dataset, share, seed)

    columns = ctx.remember(map_columns, problem)
    if len(dataset.features) > 2:
        names = dict(enumerate(dataset.names))
        across = ctx.control(settings.MAP_X.but(names=names, default=columns[0]))
        others = {j: name for j, name in names.items() if j != across.value}
        usual = next(j for j in reversed(columns) if j in others)
        up = ctx.control(settings.MAP_Y.but(names=others, default=usual))
        pair, columns = ctx.control(settings.PAIR_ONLY), [across.value, up.value]
        style = [] if pair.value else [ctx.control(settings.MAP_STYLE)]
        yield Expander(_("Map"), "map", [across, up, *style, pair])
        if pair.value:
            problem, columns = ctx.remember(keep_columns, problem, columns), [0, 1]
    is_slice = ctx.get(settings.MAP_STYLE) == "slice"
    data.mapped = ctx.remember(Plane, problem, tuple(columns), is_slice)


def _choose_split(rows_to_spare: bool, ctx: Context) -> Generator[Block, None, tuple[float, int]]:
    usual = settings.TEST_SHARE.default * rows_to_spare
    yield (share := ctx.control(settings.TEST_SHARE.but(default=usual)))
    yield (seed := ctx.control(settings.SEED))
    return share.value / 100, seed.value


def _generated(data: Data, ctx: Context) -> Generator[Block, None, tuple[Dataset, float, int]]:
    source, shape = GENERATED[data.code], []
    if data.code == "screening":
        yield (prevalence := ctx.control(settings.PREVALENCE))
        shape = [prevalence.value]
    wanted = max([source.rows, *(ENOUGH_ILL / share for share in shape)])
    usual = next(rows for rows in settings.ROWS.values if rows >= round(wanted))
    yield (rows := ctx.control(settings.ROWS.but(default=usual)))
    yield (noise := ctx.control(settings.NOISE.but(default=source.noise)))
    share, seed = yield from _choose_split(rows.value > TINY_TABLE, ctx)
    ctx.need(sizes.dataset(rows.value, 2))
    data.population = Population(source.generate, noise.value, tuple(shape))
    arguments = (rows.value, noise.value, seed, *shape)
    return ctx.remember(type(source).dataset, source, *arguments), share, seed


def _drawn(ctx: Context) -> Dataset:
    if ctx.work.drawing and ctx.get(FINGERPRINT):
        raise DataError(
            _("This link was made with another drawing. Upload that drawing's CSV in the sidebar.")
        )
    if (drawing := ctx.work.drawing) is None:
        raise DataError(
            _(
                "There is no drawing yet: make one under Draw on the Data page. A link never "
                "holds its drawing. To bring it along, download it there as CSV, open the link, "
                "and upload that file in the sidebar."
            )
        )
    dataset = ctx.remember(_drawn_dataset, drawing)
    # The link must treat the drawing's CSV alike, whatever would be guessed from it.
    ctx.address[FINGERPRINT.name] = ctx.remember(as_file, drawing).fingerprint
    ctx.address |= {settings.TARGET.name: "3", settings.FEATURES.name: "1-2"}
    if len(dataset.classes) == 2:
        position = sorted(dataset.classes).index(dataset.classes[1])
        ctx.address[settings.POSITIVE.name] = settings.POSITIVE.spell(position)
    return dataset


def _drawn_dataset(drawing: Drawing) -> Dataset:
    """Links give a class by position, so three or more are in the order that a table has them."""
    dataset = drawing.dataset()
    if len(dataset.classes) == 2:
        return dataset
    codes, classes = as_categories(pd.Series(dataset.classes, dtype="str"))
    return replace(dataset, y=codes[dataset.y], classes=classes)


def _from_table(data: Data, ctx: Context) -> Generator[Block, None, tuple[Dataset, float, int]]:
    is_upload = data.code == settings.UPLOAD
    tables = ctx.work.course_tables
    test_code = ""
    if is_upload:
        table = _uploaded_table(ctx)
    elif data.code in tables:
        table = _course_table(tables[data.code], TABLE_READING, ctx)
        test_code = ctx.get(settings.TEST_TABLE.but(options=dict.fromkeys(tables, "")))
    else:
        table = SAMPLES[data.code].table()
    ctx.need(sizes.table(table.frame.size))
    data.labelled = labelled = yield from choose_target(table, ctx)
    if (separate := is_upload and ctx.get(settings.TEST_FILE)) or test_code:
        yield ctx.control(settings.SEED)
        share, seed = 0.0, ctx.get(settings.SEED)
    else:
        share, seed = yield from _choose_split((labelled.y != NO_CODE).sum() > TINY_TABLE, ctx)
    data.roles = choose_roles(labelled, ctx)
    yield Expander(_("Features"), "features", [data.roles.control])
    if is_upload:
        slot = ctx.work.test
        offer: list[Block] = [FileInput(_("Upload test rows"), slot, "sidebar-test")]
        if slot.in_use or separate:
            offer.append(ctx.control(settings.TEST_FILE))
        yield Expander(_("Test file"), "test", offer, expanded=separate and not slot.in_use)
    if separate:
        data.test_name, data.test = _test_table(table, ctx)
    elif test_code:
        data.test_name = tables[test_code].name
        data.test = _course_table(tables[test_code], TEST_READING, ctx, table)
    rows = sum(len(each.frame) for each in (table, data.test) if each)
    ctx.need(sizes.dataset(rows, len(data.roles.features)))
    choices = with_roles(labelled, data.roles.of)
    return ctx.remember(build_dataset, table, choices, data.test), share, seed


def _course_table(
    file: Upload, reading: Overrides, ctx: Context, like: Table | None = None
) -> Table:
    """Remembered like any result, since a whole class may read it, each in their own way."""
    return ctx.remember(
        _read, file, reading.options(file, ctx.get, like), like, slot=reading.prefix
    )


def _read(
    file: Upload, options: ReadOptions, like: Table | None, reserve: Callable[[int], None]
) -> Table:
    reserve(file.reading_bytes)
    return read_table(file.data, file.name, options, like)


def _linked_file(slot: FileSlot, ctx: Context) -> Upload | None:
    """The file in use, unless a link is waiting for another. The address gets its fingerprint."""
    if ctx.get(slot.overrides.fingerprint) or slot.in_use is None:
        return None
    ctx.address[slot.overrides.fingerprint.name] = slot.in_use.fingerprint
    return slot.in_use


def _uploaded_table(ctx: Context) -> Table:
    if (upload := _linked_file(ctx.work.table, ctx)) is None:
        raise DataError(
            _(
                "This needs your file, which links never hold. Upload it in the sidebar, "
                "and any settings from the link will be applied to it."
            )
        )
    try:
        return TABLE_READING.read(upload, ctx.get, ctx.runner)
    except TableError as error:
        message = _("{reason} The Data page sets how the file is read.", reason=error)
        raise DataError(message) from None


def _test_table(like: Table, ctx: Context) -> tuple[str, Table]:
    if (upload := _linked_file(ctx.work.test, ctx)) is None:
        raise DataError(
            _(
                "This needs your test file too. Upload it under “Test file” in the sidebar, "
                "or switch the test file off there."
            )
        )
    try:
        return upload.name, TEST_READING.read(upload, ctx.get, ctx.runner, like)
    except TableError as error:
        raise DataError(_("The test file was not read. {reason}", reason=error)) from None
