"""Shows a picture in the player."""

import streamlit as st

from boundarylab.figures.packing import packet
from boundarylab.server.runs import Run, operate
from boundarylab.server.updates import cue, scale_of
from boundarylab.views.blocks import Picture, key_of, notes
from boundarylab.views.markup import html_of
from boundarylab.visit.inspection import inspect
from boundarylab.visit.screen import Screen
from boundarylab.visit.visit import Visit

from .component import mount


def show_picture(picture: Picture, screen: Screen, visit: Visit) -> None:
    key, block = f"player-{visit.page.name}-{picture.name}", key_of(picture)

    def picked() -> None:
        if pick := st.session_state[key].get("pick"):
            place = map(float, pick.get("to", ()))
            operate(visit, block, str(pick["panel"]), int(pick["id"]), *place)

    data = packet(cue(picture, screen, visit), picture.packed)
    mount("mount", key, data, on_pick_change=picked)


def show_thumbnail(lesson: str, visit: Visit) -> None:
    found = inspect(lesson, visit, Run)
    mount("thumbnail", f"thumbnail-{lesson}", found.card(lesson, scale_of(visit)))
    if found.mistakes:
        st.html(html_of(notes(map(str, found.mistakes), "warning")))
