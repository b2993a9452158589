"""What a lesson keeps of its page: one picture or tab, and a few of the controls."""

from collections.abc import Sequence

from boundarylab.views.blocks import (
    Block,
    Blocks,
    Button,
    Control,
    Picture,
    Tabs,
    Toolbar,
)
from boundarylab.views.course import Lesson


def offered_controls(lesson: Lesson, blocks: Sequence[Block]) -> list[Control]:
    """Those that the page has a use for now, in the lesson's order."""
    found = {
        each.setting.name: each
        for block in blocks
        for each in block.walk()
        if isinstance(each, Control)
    }
    return [found[name] for name in lesson.controls if name in found]


def focused(lesson: Lesson, blocks: Sequence[Block]) -> Blocks:
    """A lesson that names a tab shows it in the main picture's place."""
    for block in blocks:
        if isinstance(block, Tabs):
            inside = block.without(_is_operated).blocks
            yield from inside if lesson.view else ()
        elif not _is_operated(block) and not (lesson.view and isinstance(block, Picture)):
            yield block


def _is_operated(block: Block) -> bool:
    return isinstance(block, Toolbar | Control | Button)
