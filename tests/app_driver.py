"""Runs pages without a browser, and reads back the scenes that they send to the player."""

import html
import json
import re
import struct
import zlib
from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from boundarylab.paths import SHELL


def open_page(page="logistic", link=""):
    app = AppTest.from_file(str(SHELL), default_timeout=120)
    app.query_params.update(parse_qsl(link))
    return rerun(go_to(app, page))


def go_to(app, page):
    app._page_hash = calc_hash(page)
    return app


def rerun(app):
    """Takes an app or a widget that was just set."""
    app = app.run()
    assert not app.exception, app.exception[0].message + "".join(app.exception[0].stack_trace)
    return app


def control(app, name):
    """The widget of the setting with this link name."""
    return next(node for node in app if str(getattr(node, "key", "")).endswith(f":{name}"))


def words(app):
    """The page's text outside the player."""
    parts = (node.proto.body for node in app.get("html") if "<style>" not in node.proto.body)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", " ".join(parts))).split())


def _split(packet):
    end = 8 + struct.unpack_from("<Q", packet)[0]
    return json.loads(packet[8:end]), packet[end:]


def scenes(app):
    """Each scene's description, with `frame` for where it rests."""
    found = []
    for node in app.get("bidi_component"):
        if node.proto.bytes:
            cue, body = _split(node.proto.bytes)
            found.append(_split(zlib.decompress(body))[0] | {"frame": cue["frame"]})
    return found


def at_rest(scene, text):
    """One of a scene's texts, as it reads in the resting frame."""
    return text if isinstance(text, str) else text[scene["frame"]][0]


def headline(app):
    """The main scene's scores and caption, at rest."""
    scene = scenes(app)[0]
    parts = [score[part] for score in scene["scores"] for part in ("value", "label", "detail")]
    return " ".join(at_rest(scene, text) for text in [*parts, scene["caption"]])


def address(app):
    node = next(n for n in app.get("bidi_component") if n.proto.component_name == "address")
    data = json.loads(node.proto.json or node.proto.mixed.json)
    return dict(parse_qsl(data["query"], keep_blank_values=True))
