"""What the player paints on its canvas.

A `Channel` is one value, an array (items,), or an array (frames, items); (frames, 1) gives all
items one value a frame. Positions are in the axes' units: ±inf is the edge of the plot, and NaN
hides an item. Colours are codes from `palette`. Text is painted as it is, never read as markup.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from .palette import CIRCLE, INK, MUTED

Channel = float | NDArray[Any] | Sequence[float]
SOLID, HOLLOW, RING = 0, 1, 2  # a hollow marker hides what is behind it; a ring does not
Texts = str | Sequence[str] | Sequence[Sequence[str]]  # one, (items,) or (frames, items)


@dataclass(frozen=True, eq=False)
class Tip:
    """What an item says on hover or tap: its text, then a line for each labelled channel."""

    text: Texts = ""
    numbers: Mapping[str, Channel] = field(default_factory=dict)  # to four significant digits
    shares: Mapping[str, Channel] = field(default_factory=dict)  # as percentages


@dataclass(frozen=True, eq=False)
class Placed:
    x: Channel
    y: Channel
    _: KW_ONLY
    z: Channel | None = None  # in a Space only
    color: Channel = INK
    opacity: Channel = 1.0
    glide: bool = True  # slide between frames while playing
    tip: Tip | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Items(Placed):
    """Item i shows from frame start[i] until just before frame end[i]."""

    start: Channel | None = None
    end: Channel | None = None
    fade: bool = False  # fade out over the last frame
    ids: Channel | None = None  # makes points and boxes clickable


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(Items):
    shape: Channel = CIRCLE
    size: Channel = 8  # pixels; use only a few distinct sizes
    hollow: Channel = SOLID


@dataclass(frozen=True, eq=False)
class Segments(Items):
    x1: Channel
    y1: Channel
    _: KW_ONLY
    z1: Channel | None = None
    width: Channel = 1.5
    dashed: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Boxes(Segments):
    """Rectangles with corners (x, y) and (x1, y1)."""

    fill: Channel = 1.0  # opacity of the inside
    edge: Channel | None = None  # the outline's colour, if not `color`
    width: Channel = 0.0
    radius: float = 0.0


@dataclass(frozen=True, eq=False)
class Text(Items):
    text: Texts
    _: KW_ONLY
    size: float = 12  # never painted smaller than 12 pixels
    align: Literal["left", "center", "right"] = "center"
    dx: float = 0.0
    dy: float = 0.0  # downwards
    bold: bool = False
    halo: bool = True
    room: Channel | None = None  # longer text is narrowed, or ends in an ellipsis
    zooms: bool = False  # size, dx, dy and room are in x-axis units instead of pixels


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(Placed):
    """One line through all items; NaN breaks it."""

    upto: Channel | None = None  # (frames, 1): the last vertex drawn
    width: Channel = 2.0
    dashed: bool = False
    head: bool = False  # a dot on the last vertex drawn
    fill: float = 0.0  # opacity of the enclosed area


@dataclass(frozen=True, eq=False)
class Field:
    """`layers` is (layers, y, x) or (frames, layers, y, x), sampled evenly from edge to edge."""

    layers: NDArray[Any]
    extent: tuple[float, float, float, float]  # left, right, bottom, top
    _: KW_ONLY
    glide: bool = True
    # (y, x), at least 2 by 2, over the same extent: multiplies the opacity of tints and lines.
    fade: NDArray[Any] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Regions(Field):
    """Tints each place by its highest layer and draws the borders. A lone layer plays against 0.

    `ramp` lists the tint's opacity as the lead over the runner-up goes from 0 to `reach`.
    """

    colors: tuple[int, ...]
    ramp: tuple[float, ...]
    reach: float
    # (fine, side): each row blends the layers' few samples along an axis into one of many.
    blend: NDArray[Any] | None = None
    levels: NDArray[Any] | None = None  # (frames, 1): what a lone layer plays against instead
    color: int = INK
    width: float = 2.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Contours(Field):
    """Lines along which the one layer equals each of `levels`: (levels,) or (frames, levels)."""

    levels: NDArray[Any]
    color: int = MUTED
    width: float = 1.0
    opacity: float = 1.0


Mark = Placed | Field
