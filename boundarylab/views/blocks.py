"""The blocks that a view yields. They are plain data, and all their strings are plain text."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, Literal, Self, TypeGuard

from boundarylab.errors import DataError
from boundarylab.figures.scene import Scene

from .files import FileSlot
from .settings import Number, Playhead, Setting, Slider
from .work import Change

Tone = Literal["plain", "small", "info", "warning", "error"]


@dataclass(frozen=True)
class Block:
    def walk(self) -> Iterator["Block"]:
        """This block and all that are inside it."""
        yield self
        for inside in self._contents().values():
            for block in inside:
                yield from block.walk()

    def without(self, is_unwanted: Callable[["Block"], bool]) -> Self:
        kept: dict[str, Any] = {
            name: [block.without(is_unwanted) for block in inside if not is_unwanted(block)]
            for name, inside in self._contents().items()
        }
        return replace(self, **kept)

    def _contents(self) -> dict[str, Sequence["Block"]]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name in ("blocks", "more")}


Blocks = Iterator[Block]


def guarded(blocks: Iterable[Block], tone: Tone) -> Blocks:
    """The blocks as far as they go. A DataError ends them with its message."""
    try:
        yield from blocks
    except DataError as error:
        yield Paragraph(str(error), tone)


# What is read


@dataclass(frozen=True)
class Title(Block):
    text: str
    subtitle: str


@dataclass(frozen=True)
class Heading(Block):
    text: str


@dataclass(frozen=True)
class Paragraph(Block):
    text: str  # an empty one is not shown
    tone: Tone = "plain"


def notes(texts: Iterable[str], tone: Tone = "small") -> Paragraph:
    """A line each."""
    return Paragraph("\n".join(filter(None, texts)), tone)


@dataclass(frozen=True)
class TextTable(Block):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    _: KW_ONLY
    caption: str = ""
    text_columns: Collection[int] = (0,)  # the others hold numbers, and align right
    strong: Collection[int] = ()  # rows that stand out
    is_partial: bool = False  # some rows or columns are left out


@dataclass(frozen=True)
class Formula(Block):
    latex: str  # never users' text


@dataclass(frozen=True)
class Code(Block):
    python: str


@dataclass(frozen=True)
class Picture(Block):
    name: str
    scene: Scene
    packed: bytes
    digest: str
    frame: int = 0  # where it rests, or will once it has played
    playhead: Playhead | None = None
    pinned: bool = True  # opens at rest instead of playing
    # Takes a panel's name and the clicked id, or a handle's number and its new x and y.
    on_pick: Callable[..., Change] | None = None

    @property
    def is_sticky(self) -> bool:
        return bool(self.playhead and self.playhead.sticky)

    @property
    def story(self) -> str:
        return self.scene.story or self.digest


@dataclass(frozen=True)
class Thumbnail(Block):
    lesson: str


# What is operated


@dataclass(frozen=True)
class Control(Block):
    setting: Setting[Any]
    value: Any
    _: KW_ONLY
    title: str = ""  # a name from the data, in place of the setting's label
    hide_label: bool = False
    on_change: Callable[[Any], Change] | None = None  # in place of storing the value


@dataclass(frozen=True)
class Button(Block):
    label: str
    change: Change
    _: KW_ONLY
    icon: str = ""  # a Material symbol's name
    key: str = ""  # tells apart two buttons with one label
    quiet: bool = False
    disabled: bool = False


@dataclass(frozen=True)
class PageLink(Block):
    label: str
    page: str
    _: KW_ONLY
    icon: str = ""
    lesson: str = ""


@dataclass(frozen=True)
class Share(Block):
    """Offers the page's address as a link, a frame for a slide and a QR code."""


@dataclass(frozen=True)
class SaveAsLesson(Block):
    """Offers to make a lesson of the page as it is."""


@dataclass(frozen=True)
class CourseTools(Block):
    """Where a lecturer arranges, downloads and publishes a course."""


@dataclass(frozen=True)
class Download(Block):
    label: str
    file_name: str
    build: Callable[[], bytes | str]  # called when the button is pressed
    disabled: bool = False


@dataclass(frozen=True)
class FileInput(Block):
    label: str
    slot: FileSlot
    place: str  # tells apart two inputs for one slot


@dataclass(frozen=True)
class PasteBox(Block):
    label: str
    example: str
    button: str
    on_submit: Callable[[str], Change]


@dataclass(frozen=True)
class DrawingPad(Block):
    state: dict[str, Any]
    on_draw: Callable[[dict[str, Any]], Change]


@dataclass(frozen=True)
class Practice(Block):
    """An exercise that the browser checks by itself, as `web/exercise.js` takes it."""

    exercise: dict[str, Any]
    words: dict[str, str]


# Layout. A key names the block in the style sheet, and must be unique on the page.


@dataclass(frozen=True)
class Stack(Block):
    blocks: Sequence[Block]
    _: KW_ONLY
    key: str | None = None
    narrow: bool = False  # only as wide as its content
    border: bool = False


@dataclass(frozen=True)
class Row(Block):
    blocks: Sequence[Block]
    _: KW_ONLY
    key: str | None = None
    align: Literal["top", "center", "bottom"] = "center"
    spacious: bool = False


@dataclass(frozen=True)
class Columns(Block):
    widths: Sequence[float]
    blocks: Sequence[Block]  # one a column
    centred: bool = False


@dataclass(frozen=True)
class Toolbar(Block):
    """A row of controls, with `more` folded away."""

    blocks: Sequence[Block]
    more: Sequence[Block] = ()
    key: str = "main"


@dataclass(frozen=True)
class Expander(Block):
    label: str
    key: str
    blocks: Sequence[Block]
    expanded: bool = False


@dataclass(frozen=True)
class Tabs(Block):
    control: Control
    blocks: Sequence[Block]  # of the open tab


def is_text(block: Block) -> bool:
    return isinstance(block, Heading | TextTable) or (
        isinstance(block, Paragraph) and bool(block.text)
    )


def is_slider(control: Control) -> bool:
    setting = control.setting
    return isinstance(setting, Slider) or (isinstance(setting, Number) and not setting.typed)


def is_live(block: Block) -> TypeGuard[Control]:
    """Whether it is a control that the live channel serves, in place of a widget of Streamlit's."""
    return isinstance(block, Control) and (is_slider(block) or block.setting.follows_results)


def key_of(block: Block) -> str:
    """Names a block that can be operated, from one screen to the next. Empty for any other."""
    match block:
        case Control(setting):
            name = setting.name
        case Tabs(control):
            return key_of(control)
        case Picture(name):
            pass
        case Button(label):
            name = block.key or label
        case Download(name) | PasteBox(name):
            pass
        case DrawingPad():
            name = ""
        case _:
            return ""
    return f"{type(block).__name__} {name}"
