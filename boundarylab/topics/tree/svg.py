"""The diagram as an SVG file, drawn from the same marks as on screen."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.figures.marks import Boxes, Segments, Text
from boundarylab.figures.palette import CLASS_SHADES, PAPER, SHADES
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_layout import fitted, text_width
from boundarylab.figures.tree_words import LABEL, WIDEST
from boundarylab.locale import _
from engine.trees import Tree

MOST_NODES = 2001
MARGIN, KEY_LINE = 12, 20
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tree_svg(tree: Tree, dataset: Dataset) -> str:
    diagram = Diagram(tree, dataset, most_nodes=MOST_NODES)
    left, bottom, right, top = map(float, diagram.bounds)
    names = [fitted(name, LABEL, WIDEST) for name in dataset.classes]
    codes = np.arange(len(names))
    y = top - KEY_LINE * codes - KEY_LINE / 2
    key = [
        Boxes(right + MARGIN, y + 6, right + 2 * MARGIN, y - 6, color=codes),
        Text(right + 2.5 * MARGIN, y, names, size=LABEL, align="left", halo=False),
    ]
    width = right - left + 4.5 * MARGIN + max(text_width(name, LABEL) for name in names)
    height = max(top - bottom, KEY_LINE * len(names)) + 2 * MARGIN
    title = _("A decision tree for {target}", target=dataset.target)
    x0, y0 = left - MARGIN, -top - MARGIN
    shapes = [
        _shape(mark, item)
        for mark in [*diagram.marks(), *key]
        if isinstance(mark, Segments | Text)
        for item in _items(mark)
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="{x0:g} {y0:g} {width:.0f} {height:.0f}" stroke-linecap="round" '
            'stroke-linejoin="round" font-family="Source Sans Pro, Calibri, Arial, sans-serif">',
            f"<title>{_plain(title)}</title>",
            f'<rect x="{x0:g}" y="{y0:g}" width="100%" height="100%" fill="{_shade(PAPER)}"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _items(mark: Segments | Text) -> Iterator[dict[str, Any]]:
    """The values of each item that shows in a still picture."""
    given = {name: value for name, value in vars(mark).items() if value is not None}
    columns = np.broadcast_arrays(*(np.array(value, object, ndmin=1) for value in given.values()))
    for values in zip(*columns, strict=True):
        item = dict(zip(given, values, strict=True))
        if item.get("start", 0) <= 0 < item.get("end", 1) and item.get("text") != "":
            yield item


def _shape(mark: Segments | Text, item: dict[str, Any]) -> str:
    x, y, color = item["x"], -item["y"], _shade(item["color"])
    if isinstance(mark, Text):
        anchor = "start" if mark.align == "left" else "middle"
        style = ' font-weight="600"' * mark.bold
        if len(item["text"]) > 3:  # whatever the viewer's font, the text keeps to its room
            length = text_width(item["text"], mark.size)
            style += f' textLength="{length:.0f}" lengthAdjust="spacingAndGlyphs"'
        if mark.halo:
            style += f' stroke="{_shade(PAPER)}" stroke-width="4" paint-order="stroke"'
        return (
            f'<text x="{x:g}" y="{y + mark.dy + 0.35 * mark.size:g}" font-size="{mark.size:g}" '
            f'text-anchor="{anchor}" fill="{color}"{style}>{_plain(item["text"])}</text>'
        )
    x1, y1 = item["x1"], -item["y1"]
    pen = f'stroke="{color}" stroke-width="{item["width"]:.3g}" opacity="{item["opacity"]:g}"'
    if isinstance(mark, Boxes):
        return (
            f'<rect x="{x:g}" y="{min(y, y1):g}" width="{x1 - x:g}" height="{abs(y1 - y):g}" '
            f'rx="{mark.radius:g}" fill="{color}" fill-opacity="{item["fill"]:g}" {pen}/>'
        )
    return f'<line x1="{x:g}" y1="{y:g}" x2="{x1:g}" y2="{y1:g}" {pen}/>'


def _shade(code: int) -> str:
    return SHADES.get(code, CLASS_SHADES[code % len(CLASS_SHADES)])[0]


def _plain(text: str) -> str:
    return escape(NOT_IN_XML.sub("\ufffd", text))
