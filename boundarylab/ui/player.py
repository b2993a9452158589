"""Shows a picture in the player."""

import streamlit as st

from boundarylab.figures.packing import packet
from boundarylab.locale import _
from boundarylab.server.runs import operate
from boundarylab.server.updates import cue, scale_of
from boundarylab.views.blocks import Picture, key_of
from boundarylab.visit.screen import Screen
from boundarylab.visit.thumbnails import thumbnail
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
    packed, frame = thumbnail(lesson)
    head = {"lesson": lesson, "frame": frame, "done": _("Done"), "scale": scale_of(visit)}
    mount("thumbnail", f"thumbnail-{lesson}", packet(head, packed))
