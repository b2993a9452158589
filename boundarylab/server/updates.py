"""What the browser is told about pictures, sliders and texts, by a rerun or by the live channel."""

from typing import Any
from zlib import crc32

from boundarylab.figures.packing import packet
from boundarylab.locale import _
from boundarylab.views.blocks import Picture, is_live
from boundarylab.views.data_settings import PANEL, PRESENT
from boundarylab.views.markup import html_of
from boundarylab.views.sliders import slider_spec
from boundarylab.visit.screen import Screen
from boundarylab.visit.tab import settings_state
from boundarylab.visit.visit import Visit

PROJECTOR_SCALE = 4 / 3  # the smallest text goes from 12 to 16 pixels


def scale_of(visit: Visit) -> float:
    return PROJECTOR_SCALE if visit.work.store.get(PRESENT) else 1


def story_of(picture: Picture, visit: Visit) -> str:
    return f"{visit.work.store.links_opened} {picture.story}"


def cue(picture: Picture, screen: Screen, visit: Visit) -> dict[str, Any]:
    """The player starts afresh when the story changes, and goes to the frame when `jump` does."""
    store, axis = visit.work.store, crc32(picture.scene.axis.values.tobytes())
    return {
        "picture": picture.name,
        "serial": screen.serial,
        "story": story_of(picture, visit),
        "frame": picture.frame,
        "pinned": picture.pinned,
        "jump": f"{store.jumps[store.page, picture.name]} {axis}",
        "digest": picture.digest,
        **screen.origin._asdict(),
        "panel": store.get(PANEL),
        "scale": scale_of(visit),
    }


def live_update(screen: Screen, visit: Visit, digests: list[str], **more: Any) -> bytes:
    """All that can change without a rerun. Scenes whose `digests` the browser has are left out."""
    pictures = [each for each in screen.shown if isinstance(each, Picture)]
    bodies = [b"" if each.digest in digests else each.packed for each in pictures]
    head = {
        "serial": screen.serial,
        "query": screen.query,
        "settings": settings_state(visit.work),
        "pictures": [
            {"cue": cue(picture, screen, visit), "length": len(body)}
            for picture, body in zip(pictures, bodies, strict=True)
        ],
        "sliders": [slider_spec(each) for each in screen.shown if is_live(each)],
        "texts": {place: html_of(block) for place, block in screen.texts.items()},
        "layout": screen.layout,
        "unfinished": screen.unfinished,
    }
    return packet(head | more, b"".join(bodies))


def progress_words(share: float | None) -> str:
    if share is None:
        return _("Waiting for its turn: the server's memory is in use by other large jobs.")
    return _("Working… move any control to interrupt.")
