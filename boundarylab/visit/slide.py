"""What a page shows when it is embedded in a slide."""

from boundarylab.views.blocks import Block, Paragraph, Picture, Tabs, Toolbar

from .screen import Screen


def slide_blocks(screen: Screen) -> list[Block]:
    """One picture and the controls above it. Any tab but the first stands in for the main one."""
    blocks = list(screen.blocks)
    controls = screen.lesson_controls
    scopes = [
        each.blocks
        for each in blocks
        if isinstance(each, Tabs) and each.control.value != each.control.setting.default
    ]
    for scope in (*scopes, blocks):
        kept: list[Block] = [Toolbar(controls, key="lesson")] if controls else []
        for block in (each for outer in scope for each in outer.walk()):
            if isinstance(block, Toolbar | Picture) or _is_problem(block):
                kept.append(block)
            if isinstance(block, Picture):
                return kept
    return blocks


def _is_problem(block: Block) -> bool:
    return isinstance(block, Paragraph) and block.tone in ("warning", "error")
