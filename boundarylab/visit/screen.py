"""What one run of a view shows."""

import hashlib
import time
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlencode

from boundarylab.figures.offline import Origin
from boundarylab.views import blocks as b


@dataclass
class Screen:
    """`blocks` are computed as they are asked for, and the other fields are complete after."""

    sidebar: list[b.Block] = field(default_factory=list)
    blocks: b.Blocks = field(default_factory=lambda: iter(()))
    lesson_controls: list[b.Control] = field(default_factory=list)
    switches: list[b.Block] = field(default_factory=list)  # language, Share and Projector
    notices: list[str] = field(default_factory=list)
    address: dict[str, str] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)  # for saved pictures
    credit: str = ""  # for a sample
    unfinished: bool = False  # showing the page again brings more
    shown: list[b.Block] = field(default_factory=list)  # every block so far, nested ones too
    texts: dict[int, b.Block] = field(default_factory=dict)  # those that are text, by place
    # Of two screens the browser keeps the later, whichever way each reaches it.
    serial: int = field(default_factory=lambda: time.monotonic_ns() // 1000)

    @property
    def query(self) -> str:
        return urlencode(self.address)

    @property
    def layout(self) -> str:
        """Screens with one layout differ only in their pictures, sliders and texts."""
        outline = [self.notices, *map(self._outline, self.shown)]
        return hashlib.sha256(repr(outline).encode()).hexdigest()[:16]

    def add(self, block: b.Block) -> b.Block:
        for each in block.walk():
            if b.is_text(each):
                self.texts[len(self.shown)] = each
            self.shown.append(each)
        return block

    def place_of(self, text: b.Block) -> int | None:
        return next((place for place, each in self.texts.items() if each is text), None)

    def finish(self) -> Self:
        for _block in self.blocks:
            pass
        return self

    def _outline(self, block: b.Block) -> object:
        match block:
            case b.Picture(name):
                return name
            case b.Control(setting) if b.is_live(block):
                return setting.name
            case b.Control(setting, value):
                return (
                    setting.name,
                    value,
                    getattr(setting, "names", None),
                    getattr(setting, "high", None),
                )
            case b.Button(label):
                return label, block.disabled
            case b.Download() | b.DrawingPad():
                return self.serial  # only a rerun can give a download a new address
            case b.Formula() | b.Code() | b.PageLink():
                return block
        return type(block).__name__, getattr(block, "key", None), b.is_text(block)
