"""Turns a scene into the bytes that the player reads."""

import html
import struct
from typing import Any

import msgspec
import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from .marks import Field, Mark, Tip
from .messages import csv_button, player_messages
from .palette import PAPER, SHADES
from .scene import Chart, Panel, Scene, Space, TablePanel, TreeChart, Words

# Plotly reads HTML under these keys. Escaping them all here means that no figure can forget to.
_SHOWN_BY_PLOTLY = frozenset({"text", "name", "hovertext", "ticktext"})
_PLOTLY_TEMPLATES = frozenset({"hovertemplate", "texttemplate"})
# msgspec and isal take a tenth of the standard library's time, which a held slider feels.
_json = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode


class _Arrays:
    """The scene's arrays end to end. One that several marks share is stored once."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.places: dict[int, dict[str, Any]] = {}

    def add(self, value: Any, exact: bool = False) -> dict[str, Any]:
        if id(value) not in self.places:
            array = value if exact else _compact(np.atleast_1d(value))
            place = {
                "dtype": array.dtype.type.__name__,
                "shape": array.shape,
                "offset": len(self.data),
            }
            self.places[id(value)] = place
            self.data += array.tobytes() + bytes(-array.nbytes % 8)
        return self.places[id(value)]


def packet(head: object, body: bytes) -> bytes:
    """Length, JSON text, then `body` on an 8-byte boundary."""
    text = _json(head)
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text + body


def pack_scene(scene: Scene) -> bytes:
    arrays = _Arrays()
    head = {
        "axis": scene.axis.name,
        "labels": list(scene.axis.labels),
        "values": plain_figure(scene.axis.values),
        "rounds_down": scene.axis.rounds_down,
        "seconds": scene.axis.seconds,
        "caption": _words(scene.caption),
        "scores": [{k: _words(v) for k, v in vars(score).items()} for score in scene.scores],
        "panels": [_panel(panel, arrays) for panel in scene.panels],
        "palette": SHADES | {"paper": PAPER},
        "messages": player_messages(),
    }
    return isal_zlib.compress(packet(head, bytes(arrays.data)), level=1)


def plain_figure(part: Any, key: str = "") -> Any:
    """The figure as JSON values, with every text that Plotly shows made literal."""
    if key in _PLOTLY_TEMPLATES:
        raise ValueError(f"{key} would interpret users' text; use hovertext or text")
    if isinstance(part, str):
        shown = key in _SHOWN_BY_PLOTLY
        return html.escape(part, quote=False).replace("\n", "<br>") if shown else part
    if isinstance(part, dict):
        return {name: plain_figure(value, name) for name, value in part.items()}
    if isinstance(part, np.ndarray) and part.dtype.kind in "iuf":
        return np.where(np.isfinite(part), part, None).tolist()  # type: ignore[call-overload]
    if isinstance(part, list | tuple | np.ndarray):
        return [plain_figure(value, key) for value in part]
    return part.item() if isinstance(part, np.generic) else part


def _words(words: Words) -> str | list[list[str]]:
    return words if isinstance(words, str) else [[text] for text in words]


def _panel(panel: Panel, arrays: _Arrays) -> dict[str, Any]:
    spec = vars(panel) | {
        "kind": type(panel).__name__.removesuffix("Panel").lower(),
        "title": _words(panel.title),
        "note": _words(panel.note),
        "legend": [plain_figure(vars(key)) for key in panel.legend],
    }
    if isinstance(panel, TablePanel):
        spec["rows"] = [[_words(cell) for cell in row] for row in panel.rows]
        spec["button"] = csv_button(panel.is_partial)
    if isinstance(panel, Chart):
        # As text, so that the browser sees at a glance that it need not replot.
        traces = panel.figure["data"]
        seen = [trace for trace in traces if trace.get("mode") != "none"]
        spec["scrub"] = plain_figure(panel.scrub)
        spec["handles"] = [plain_figure(vars(handle)) for handle in panel.handles]
        spec["figure"] = _json(plain_figure(panel.figure | {"data": seen})).decode()
        # Traces that only answer the pointer are not plotted until it comes near.
        spec["hover"] = plain_figure([trace for trace in traces if trace.get("mode") == "none"])
    if isinstance(panel, TreeChart):
        spec["nodes"] = [vars(node) for node in panel.nodes]
    if isinstance(panel, Chart | Space | TreeChart):
        spec["marks"] = [_mark(mark, arrays) for mark in panel.marks]
    return spec


def _mark(mark: Mark, arrays: _Arrays) -> dict[str, Any]:
    spec: dict[str, Any] = {"kind": type(mark).__name__.lower()}
    counts = []
    for name, value in vars(mark).items():
        if value is None:
            continue
        if isinstance(value, Tip):
            spec[name] = _tip(value, arrays)
        elif name == "text" and not isinstance(value, str):
            spec[name] = value
            counts.append(len(value[0] if value and not isinstance(value[0], str) else value))
        elif isinstance(value, tuple) and isinstance(mark, Field):
            spec[name] = plain_figure(value)
        elif isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value)):
            spec[name] = value
        else:
            # Blending cancels large values against each other, which needs every digit.
            blended = name in ("layers", "blend") and getattr(mark, "blend", None) is not None
            spec[name] = arrays.add(value, exact=blended)
            counts.append(spec[name]["shape"][-1])
    spec["count"] = 0 if 0 in counts else max(counts, default=1)
    return spec


def _tip(tip: Tip, arrays: _Arrays) -> dict[str, Any]:
    numbers = [
        {"label": label, "values": arrays.add(values), "share": channels is tip.shares}
        for channels in (tip.numbers, tip.shares)
        for label, values in channels.items()
    ]
    return {"text": tip.text, "numbers": numbers}


def _compact(array: NDArray[Any]) -> NDArray[Any]:
    """The smallest type in which the picture stays the same."""
    if array.dtype.kind != "f":
        small = not array.size or (array.min() >= 0 and array.max() < 256)
        return array.astype(np.uint8 if small else np.int32)
    if array.size > 64:
        low, high = (float(end.reduce(array, axis=None)) for end in (np.fmin, np.fmax))
        largest = max(abs(low), abs(high))
        # Single precision would blur a narrow range far from zero, such as time stamps.
        if 1e-30 < largest < 1e30 and high - low > largest / 1000:
            return array.astype(np.float32)
    return array.astype(np.float64)
