"""Shows a scene in the player, and keeps Python and the browser agreed on the frame."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from boundarylab.figures.packing import pack_scene, packet
from boundarylab.figures.scene import Axis, Scene

from .component import mount
from .memory import remember
from .page_settings import PRESENT
from .settings import Playhead
from .visit import visit

OnPick = Callable[[str, int], None]  # the panel's name, and the id of the mark that was clicked
PROJECTOR_SCALE = 1.25


@dataclass
class _Agreed:
    """What the browser's player is known to show."""

    link: int
    story: str
    frame: int = -1
    jumps: int = 0


def frame_at(axis: Axis, playhead: Playhead) -> int:
    """The frame nearest to the playhead, or the axis's home frame if nobody has moved it."""
    value = playhead.get()
    if value is None:
        return axis.home % len(axis.values)
    return int(np.abs(axis.values - min(value, axis.values.max())).argmin())


def play(scene: Scene, playhead: Playhead, on_pick: OnPick | None = None) -> int:
    """Show the scene, and give the frame at which it rests, or will once it has played."""
    body, digest = remember(_packed, scene, slot=playhead.name)
    current = visit()
    story = f"{current.links_opened} {scene.story or digest}"
    known: dict[tuple[str | None, str], _Agreed] = st.session_state.setdefault("players", {})
    agreed = known.get((current.page, playhead.name))
    if agreed is None or agreed.story != story:
        if agreed and agreed.link == current.links_opened and not playhead.sticky:
            playhead.clear()
        agreed = known[current.page, playhead.name] = _Agreed(current.links_opened, story)
    frame = frame_at(scene.axis, playhead)
    if frame != agreed.frame:
        agreed.frame, agreed.jumps = frame, agreed.jumps + 1
    values = scene.axis.values

    def on_rest(rest: dict[str, int]) -> None:
        if rest["story"] == story and 0 <= rest["frame"] < len(values):
            agreed.frame = rest["frame"]
            playhead.set(float(values[agreed.frame]))

    cue = {"story": story, "frame": frame, "pinned": playhead.is_set, "jump": agreed.jumps}
    _mount(playhead.name, body, cue | {"digest": digest}, on_rest, on_pick)
    return frame


def show(scene: Scene, name: str, on_pick: OnPick | None = None) -> None:
    """Show a scene that has no axis."""
    body, digest = remember(_packed, scene, slot=name)
    cue = {"story": digest, "frame": 0, "pinned": True, "jump": 0, "digest": digest}
    _mount(name, body, cue, None, on_pick)


def _packed(scene: Scene) -> tuple[bytes, str]:
    body = pack_scene(scene)
    return body, hashlib.sha256(body).hexdigest()[:16]


def _mount(
    name: str,
    body: bytes,
    cue: dict[str, object],
    on_rest: Callable[[dict[str, int]], None] | None,
    on_pick: OnPick | None,
) -> None:
    current = visit()
    if current.lesson and current.lesson.view and not current.run.in_view:
        return  # the lesson's view takes the main picture's place
    page = current.page or "logistic"
    key = f"player-{page}-{name}"
    look = {
        "name": f"boundary-lab-{page}",
        "scale": PROJECTOR_SCALE if PRESENT.get() else 1,
    }

    def rested() -> None:
        if on_rest and (rest := st.session_state[key].get("rest")):
            on_rest(rest)

    def picked() -> None:
        if on_pick and (pick := st.session_state[key].get("pick")):
            on_pick(str(pick["panel"]), int(pick["id"]))

    mount("mount", key, packet(cue | look, body), on_rest_change=rested, on_pick_change=picked)
