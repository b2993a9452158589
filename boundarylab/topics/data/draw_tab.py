"""The Draw tab: a canvas whose points become the dataset of every page."""

from typing import Any

from boundarylab.choices.labelled import label_dataset
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset
from boundarylab.datasets.drawing import Drawing
from boundarylab.figures import palette
from boundarylab.figures.messages import pad_messages
from boundarylab.limits import MAX_DRAWN_POINTS
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, sentences
from boundarylab.views.blocks import Blocks, Button, Columns, DrawingPad, Paragraph, Stack
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import DATA, DRAWN, NOISE, SEED
from boundarylab.views.reading_settings import FINGERPRINT
from boundarylab.views.work import Change, Work

from . import settings
from .file_tabs import csv_download

NOTHING_DRAWN = Drawing()


def draw_tab(data: Data, ctx: Context) -> Blocks:
    drawing = ctx.work.drawing or NOTHING_DRAWN
    state = {
        "work": ctx.work.key,
        "edition": ctx.work.edition,
        "drawing": drawing.plain,
        "shapes": palette.class_shape(range(len(drawing.classes))).tolist(),
        "palette": palette.SHADES | {"paper": palette.PAPER, "muted": palette.MUTED},
        "most": MAX_DRAWN_POINTS,
        "messages": pad_messages(),
    }
    usual = data.code if data.code in GENERATED else settings.START_FROM.default
    start = ctx.control(settings.START_FROM.but(default=usual))
    link = _(
        "A link never holds a drawing. Send the CSV with it; whoever opens the link uploads that "
        "file in the sidebar."
    )
    keys = _(
        "By keyboard, on the sheet: arrows move the cross (further with Shift), Space draws or "
        "erases, 1 to 4 choose a class, P, B and E a tool, and Ctrl+Z undoes."
    )
    rows = ctx.remember(Drawing.rows, drawing)
    beside = [
        start,
        Button(_("Load onto the sheet"), _starting_from(start.value, data)),
        Paragraph(_status(data, drawing, rows), "info"),
        csv_download(label_dataset(rows).table, "drawing"),
        Paragraph(link, "small"),
        Paragraph(keys, "small"),
    ]
    yield Columns([2.6, 1], [DrawingPad(state, _drawn), Stack(beside)])


def _status(data: Data, drawing: Drawing, rows: Dataset) -> str:
    if not len(drawing.y):
        return _(
            "Click to place points of two classes or more. They become the data of every page."
        )
    count, classes = len(rows.y), listed(rows.classes)
    points = ngettext(
        "{count} point of {classes}.", "{count} points of {classes}.", count, classes=classes
    )
    unused = _("To use them again, draw on, or choose “Your drawing” in the sidebar.")
    too_few = _("A model needs at least 3 points, of two classes, in different places.")
    if data.code != DRAWN or data.error:
        return sentences(points, too_few if data.code == DRAWN else unused)
    shifted = data.plane.problem.dataset.classes != drawing.classes[: len(rows.classes)]
    colours = _("Other pages give these classes other colours.")
    return sentences(points, colours * shifted, _("Every page now uses this drawing."))


def _use(work: Work, drawing: Drawing) -> None:
    work.drawing = drawing
    work.set(settings.VIEW, "draw")
    work.set(FINGERPRINT, None)
    if work.store.get(DATA) != DRAWN:
        work.set(DATA, DRAWN)


def _drawn(sent: dict[str, Any]) -> Change:
    def change(work: Work) -> None:
        if (sent["work"], sent["edition"]) == (work.key, work.edition):
            _use(work, Drawing.from_plain(sent["drawing"]))

    return change


def _starting_from(code: str, data: Data) -> Change:
    def change(work: Work) -> None:
        if code == settings.BLANK:
            drawing = NOTHING_DRAWN
        elif code == data.code and data.problem:
            drawing = Drawing.of(data.problem.dataset)
        else:
            source, get = GENERATED[code], work.store.get
            drawing = Drawing.of(source.dataset(source.rows, get(NOISE), get(SEED)))
        work.edition += 1
        _use(work, drawing)

    return change
