"""The diagram as an SVG file, as large as it must be for every node to be labelled in full."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from html import escape

from boundarylab.datasets.dataset import Dataset
from boundarylab.figures.palette import CLASS_SHADES, INK, MUTED, PAPER, SHADES
from boundarylab.figures.scene import TreeNode
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_words import abbreviated
from boundarylab.locale import _
from engine.trees import Tree

MOST_NODES = 2001
TEXT, LINE, HEIGHT, LEVEL, GAP = 13, 16, 62, 112, 12  # pixels
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tree_svg(tree: Tree, dataset: Dataset) -> str:
    diagram = Diagram(tree, dataset, most_nodes=MOST_NODES)
    nodes, tops = diagram.described, (GAP + LEVEL * tree.depth[diagram.nodes]).tolist()
    widths = [GAP + max(map(_text_width, [*_lines(node), node.answer])) for node in nodes]
    centres = arrange([node.parent for node in nodes], widths)
    right = max(x + width / 2 for x, width in zip(centres, widths, strict=True)) + GAP
    shapes = [
        f'<line x1="{centres[node.parent]:.1f}" y1="{y - LEVEL + HEIGHT}" x2="{x:.1f}" '
        f'y2="{y - LINE}" stroke="{_shade(MUTED)}" stroke-width="{1 + 6 * node.share:.2f}"/>'
        for node, x, y in zip(nodes[1:], centres[1:], tops[1:], strict=True)
    ]
    for each in zip(nodes, centres, tops, widths, strict=True):
        shapes += _node(*each)
    names = list(abbreviated(dataset.classes).values())
    for code, name in enumerate(names):
        y = GAP + LINE * code
        shapes += [
            _box(right, y, GAP, GAP, code),
            _text(name, right + LINE, y + 11, ' text-anchor="start"'),
        ]
    width = right + LINE + GAP + max(map(_text_width, names))
    title = _("A decision tree for {target}", target=dataset.target)
    height = max(tops[-1] + HEIGHT + LINE, LINE * len(names)) + 2 * GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
            f'viewBox="0 0 {width:.0f} {height}" stroke-linecap="round" text-anchor="middle" '
            f'font-size="{TEXT}" font-family="Source Sans Pro, Calibri, Arial, sans-serif">',
            f"<title>{_plain(title)}</title>",
            f'<rect width="100%" height="100%" fill="{_shade(PAPER)}"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def arrange(parents: Sequence[int], widths: Sequence[float]) -> list[float]:
    """Each node's centre, with subtrees as close as their outlines allow. Parents come first."""
    children: list[list[int]] = [[] for _parent in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
    centres = [0.0] * len(parents)  # measured from the parent, until the end
    outlines: dict[int, tuple[list[float], list[float]]] = {}  # left and right edges, by level
    for node in reversed(range(len(parents))):
        left: list[float] = []
        right: list[float] = []
        place = 0.0
        for child in children[node]:
            lefts, rights = outlines.pop(child)
            place = max((a - b + GAP for a, b in zip(right, lefts, strict=False)), default=0)
            left += [edge + place for edge in lefts[len(left) :]]
            right[: len(rights)] = [edge + place for edge in rights]
            centres[child] = place
        for child in children[node]:
            centres[child] -= place / 2
        outlines[node] = (
            [-widths[node] / 2, *(edge - place / 2 for edge in left)],
            [widths[node] / 2, *(edge - place / 2 for edge in right)],
        )
    centres[0] = GAP - min(outlines[0][0])
    for node, parent in enumerate(parents[1:], 1):
        centres[node] += centres[parent]
    return centres


def _lines(node: TreeNode) -> list[str]:
    return [node.name + node.test or node.prediction, node.rows, node.impurity]


def _node(node: TreeNode, x: float, y: float, width: float) -> Iterator[str]:
    left, color = x - width / 2, MUTED if node.test else node.label
    style = f' rx="4" fill-opacity="{0.06 if node.test else 0.2}" stroke="{_shade(color)}"'
    yield _box(left, y, width, HEIGHT, color, style)
    for line, text in enumerate(_lines(node), 1):
        yield _text(text, x, y + LINE * line, ' font-weight="600"' * (line == 1))
    for code, share, _rows in node.mix:
        yield _box(left + 4, y + HEIGHT - 9, share * (width - 8), 6, code)
        left += share * (width - 8)
    for text, down in (node.answer, -4), (node.folded, HEIGHT + TEXT):
        if text:
            yield _text(text, x, y + down)


def _box(x: float, y: float, width: float, height: float, color: int, style: str = "") -> str:
    size = f'width="{width:.1f}" height="{height}"'
    return f'<rect x="{x:.1f}" y="{y}" {size} fill="{_shade(color)}"{style}/>'


def _text(text: str, x: float, y: float, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" fill="{_shade(INK)}"{style}>{_plain(text)}</text>'


def _text_width(text: str) -> float:
    """A generous estimate, as the font is the viewer's."""
    wide = sum(unicodedata.east_asian_width(each) in "WF" or each in "MWmw@%…" for each in text)
    return TEXT * (0.6 * len(text) + 0.4 * wide + 0.12 * sum(map(str.isupper, text)))


def _shade(code: int) -> str:
    return SHADES.get(code, CLASS_SHADES[code % len(CLASS_SHADES)])[0]


def _plain(text: str) -> str:
    return escape(NOT_IN_XML.sub("\ufffd", text))
