"""Shows a picture in the player, and keeps Python and the browser agreed on the frame."""

from typing import Any

import streamlit as st

from boundarylab.figures.packing import packet
from boundarylab.views.blocks import Picture
from boundarylab.views.data_settings import PRESENT
from boundarylab.visit.visit import Visit

from .component import mount

PROJECTOR_SCALE = 1.25


def show_picture(picture: Picture, visit: Visit) -> None:
    store, key = visit.work.store, f"player-{visit.page.name}-{picture.name}"
    # The player starts afresh when the story changes, and goes to the frame when `jump` does.
    story = f"{store.links_opened} {picture.story}"
    axis = hash(picture.scene.axis.values.tobytes())
    cue: dict[str, Any] = {
        "story": story,
        "frame": picture.frame,
        "pinned": picture.pinned,
        "jump": f"{store.jumps[store.page, picture.name]} {axis}",
        "digest": picture.digest,
        "name": f"boundary-lab-{visit.page.name}",
        "scale": PROJECTOR_SCALE if store.get(PRESENT) else 1,
    }

    def rested() -> None:
        if (rest := st.session_state[key].get("rest")) and rest["story"] == story:
            visit.rest(picture, int(rest["frame"]))

    def picked() -> None:
        if picture.on_pick and (pick := st.session_state[key].get("pick")):
            picture.on_pick(str(pick["panel"]), int(pick["id"]))(visit.work)

    mount("mount", key, packet(cue, picture.packed), on_rest_change=rested, on_pick_change=picked)
