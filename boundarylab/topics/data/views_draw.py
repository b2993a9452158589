"""The Draw tab: a canvas whose points become the dataset of every page."""

import streamlit as st

from boundarylab.choices.labelled import label_dataset
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.drawing import MOST_POINTS, Drawing
from boundarylab.figures import palette
from boundarylab.figures.messages import pad_messages
from boundarylab.locale.formats import counted, listed
from boundarylab.ui import data_settings, text
from boundarylab.ui.component import mount
from boundarylab.ui.data_settings import DATA, DRAWN
from boundarylab.ui.memory import remember
from boundarylab.ui.sidebar import Chosen
from boundarylab.ui.upload import own_data

from . import settings
from .views_files import offer_csv

BLANK = "blank"
NOTHING_DRAWN = Drawing()


def show_draw(chosen: Chosen) -> None:
    drawing = own_data().drawing or NOTHING_DRAWN
    canvas, beside = st.columns([2.6, 1], gap="medium")
    with canvas:
        state = {
            "edition": len(_editions()) - 1,
            "points": drawing.points,
            "features": drawing.features,
            "classes": drawing.classes,
            "shapes": palette.class_shape(range(len(drawing.classes))).tolist(),
            "palette": palette.SHADES | {"paper": palette.PAPER, "muted": palette.MUTED},
            "most": MOST_POINTS,
            "messages": pad_messages(),
        }
        mount("draw", "drawing", state, on_points_change=_drawn)
    with beside:
        codes = [BLANK, *GENERATED]
        start = st.selectbox(
            "Start from",
            codes,
            index=codes.index(chosen.code if chosen.code in GENERATED else "blobs"),
            format_func=lambda code: GENERATED[code].label if code != BLANK else "A blank sheet",
            key="start-from",
            help="A generated set, to which you might add one outlier.",
        )
        st.button("Load onto the sheet", on_click=_start_from, args=(start, chosen))
        text.say(_status(chosen, drawing), "info")
        offer_csv(label_dataset(remember(Drawing.rows, drawing)).table, "drawing")
        text.say(
            "A link never holds a drawing. Send the CSV with it; whoever opens the link uploads "
            "that file in the sidebar.\n\n"
            "By keyboard, on the sheet: arrows move the cross (further with Shift), Space draws "
            "or erases, 1 to 4 choose a class, P, B and E a tool, and Ctrl+Z undoes.",
            "small",
        )


def _status(chosen: Chosen, drawing: Drawing) -> str:
    if not len(drawing.y):
        return "Click to place points of two classes or more. They become the data of every page."
    rows = remember(Drawing.rows, drawing)
    words = f"{counted(len(drawing.y), 'point')} of {listed(rows.classes)}."
    if chosen.code != DRAWN:
        return f"{words} To use them again, draw on, or choose “Your drawing” in the sidebar."
    if chosen.error:
        return f"{words} A model needs at least 3 points, of two classes, in different places."
    if rows.classes != drawing.classes[: len(rows.classes)]:
        words += " Other pages give the colour of a class without points to the next class."
    return f"{words} Every page now uses this drawing."


def _editions() -> list[Drawing]:
    """The names that came with each fresh start, which undoing a start brings back."""
    return st.session_state.setdefault("editions", [NOTHING_DRAWN])


def _use(drawing: Drawing) -> None:
    own_data().drawing = drawing
    settings.VIEW.set("draw")
    if DATA.get() != DRAWN:
        DATA.set(DRAWN)


def _drawn() -> None:
    sent = st.session_state["drawing"].get("points")
    if sent and sent["edition"] == len(_editions()) - 1:
        _editions()[-1] = _editions()[sent["origin"]]
        _use(_editions()[-1].with_points(sent["points"]))


def _start_from(code: str, chosen: Chosen) -> None:
    if code == BLANK:
        drawing = NOTHING_DRAWN
    elif code == chosen.code and chosen.problem:
        drawing = Drawing.of(chosen.problem.dataset)
    else:
        source, noise, seed = GENERATED[code], data_settings.NOISE.get(), data_settings.SEED.get()
        drawing = Drawing.of(source.dataset(source.rows, noise, seed))
    _editions().append(drawing.with_points([]))
    _use(drawing)
