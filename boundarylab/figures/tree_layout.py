"""Where the nodes of a tree diagram go: as close as their contours allow, and never overlapping."""

import heapq
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints

from .tree_timing import Timing

GAP = 6
MOST_BRANCHES = 20


@lru_cache(maxsize=4096)
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%…":
        return 1.0
    return 0.3 if letter in " .,:'iljtf" else 0.66 if letter.isupper() else 0.55


def text_width(text: str, size: float) -> float:
    """A generous estimate, as the font is the browser's."""
    return size * sum(map(_letter_width, text))


def fitted(text: str, size: float, room: float) -> str:
    """The text on one line, ending in an ellipsis if it needs more room."""
    text = " ".join(text[:200].split())
    if text_width(text, size) <= room:
        return text
    used = np.cumsum([_letter_width(letter) for letter in text])
    return text[: used.searchsorted(room / size - 1, side="right")] + "…"


def wrapped(text: str, size: float, room: float) -> list[str]:
    """The text on one line or two, broken after a space or an underscore if there is one."""
    text = " ".join(text[:200].split())
    first = fitted(text, size, room)
    if first == text:
        return [text]
    cut = max(first.rfind(" "), first.rfind("_")) + 1 or len(first) - 1
    return [text[:cut].rstrip(), fitted(text[cut:], size, room)]


def unfolded(timing: Timing, most: int, flipped: Collection[int] = (), reveal: int = 0) -> Ints:
    """The nodes to draw, rising: about `most`, opening the last pruned and most useful first.

    A node in `flipped` is folded if it would be open, and the other way round. The way to `reveal`
    is always open. Of very many branches, only the largest are drawn.
    """
    tree = timing.tree
    way = set(tree.path_to(reveal))

    def branches(node: int) -> list[int]:
        children = list(tree.children(node))
        if len(children) > MOST_BRANCHES:
            children.sort(key=lambda child: (child not in way, -tree.size[child]))
        return children[:MOST_BRANCHES]

    usual: set[int] = set()
    waiting, count = [(0, 0.0, 0)], 1
    while waiting and count < most:
        *_, node = heapq.heappop(waiting)
        usual.add(node)
        for child in branches(node):
            count += 1
            if tree.branches[child]:
                worth = round(float(tree.decrease[child]), 9)
                heapq.heappush(waiting, (-int(timing.end[child]), -worth, child))
    opened = usual.symmetric_difference(flipped) | (way - {reveal})
    drawn = [0]
    for node in drawn:
        if node in opened:
            drawn += branches(node)
    return np.sort(drawn)


class _Contour(NamedTuple):
    """A subtree's edges at each level and its children's places, measured from its top node."""

    left: list[float]
    right: list[float]
    offsets: list[float]


def arrange(parent: Sequence[int], widths: Sequence[float], is_split: Bools) -> Floats:
    """Each node's centre in each frame, like `is_split` (frames, nodes); NaN where it is absent.

    Parents come before their children, and the root is at 0.
    """
    children: list[list[int]] = [[] for _ in parent]
    for node in range(1, len(parent)):
        children[parent[node]].append(node)
    contours = [_joined(width, []) for width in widths]
    offset = np.zeros(len(parent))
    x = np.zeros(is_split.shape)
    before = np.zeros(len(parent), bool)
    for frame, split in enumerate(is_split):
        # Only the subtrees that hold a change are laid out again.
        stale = set()
        for node in np.flatnonzero(split != before).tolist():
            while node >= 0 and node not in stale:
                stale.add(node)
                node = parent[node]
        for node in sorted(stale, reverse=True):
            below = children[node] if split[node] else []
            contours[node] = _joined(widths[node], [contours[child] for child in below])
            offset[below] = contours[node].offsets
        x[frame], before = offset, split
    x[:, 1:][~is_split[:, parent[1:]]] = np.nan
    for node in range(1, len(parent)):
        x[:, node] += x[:, parent[node]]
    return x


def _joined(width: float, subtrees: list[_Contour]) -> _Contour:
    left: list[float] = []
    right: list[float] = []
    places = []
    for subtree in subtrees:
        place = max((a - b + GAP for a, b in zip(right, subtree.left, strict=False)), default=0)
        left += [edge + place for edge in subtree.left[len(left) :]]
        right[: len(subtree.right)] = [edge + place for edge in subtree.right]
        places.append(place)
    middle = places[-1] // 2 if places else 0
    return _Contour(
        [-width / 2, *(edge - middle for edge in left)],
        [width / 2, *(edge - middle for edge in right)],
        [place - middle for place in places],
    )
