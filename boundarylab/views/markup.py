"""The blocks that are only read, as HTML. Users' text is escaped here and nowhere else."""

import json
from collections.abc import Iterable, Sequence
from html import escape

from latex2mathml.converter import convert

from boundarylab.figures import offline
from boundarylab.figures.messages import csv_button
from boundarylab.figures.web_files import web_file

from .blocks import Block, Code, Formula, Heading, Paragraph, Picture, Practice, TextTable, Title


def page_of(title: str, blocks: Iterable[Block], origin: offline.Origin, *sheets: str) -> str:
    """The texts and pictures as one file that needs no server. `sheets` are more styles."""
    style = "".join(map(web_file, ("text.css", "exercise.css", *sheets)))
    parts = (
        (block.scene, block.frame if block.pinned else None)
        if isinstance(block, Picture)
        else html_of(block)
        for block in blocks
    )
    return offline.page(title, [f"<style>{style}</style>", *parts], origin)


def html_of(block: Block) -> str:
    """Empty for a block that is not text."""
    match block:
        case Title(text, subtitle):
            inside = f"<h1>{escape(text)}</h1><span>{escape(subtitle)}</span>"
            return f'<div class="lab-title">{inside}</div>'
        case Heading(text):
            return f'<h2 class="lab-heading">{escape(text)}</h2>'
        case Paragraph(text, tone) if text:
            role = ' role="alert"' if tone == "error" else ""
            return f'<p class="lab-say lab-{tone}"{role}>{escape(text)}</p>'
        case Formula(latex):
            return convert(latex, display="block")
        case Code(python):
            return f"<pre>{escape(python)}</pre>"
        case Practice():
            return f'<div data-exercise="{escape(json.dumps(vars(block)))}"></div>'
        case TextTable():
            return _table(block)
    return ""


def _table(table: TextTable) -> str:
    def line(cells: Sequence[str], tag: str, strong: bool = False) -> str:
        body = "".join(
            f"<{tag}{' class=lab-words' * (j in table.text_columns)}>{escape(cell)}</{tag}>"
            for j, cell in enumerate(cells)
        )
        return f"<tr{' class=lab-strong' * strong}>{body}</tr>"

    body = "".join(line(cells, "td", i in table.strong) for i, cells in enumerate(table.rows))
    label, attributes = csv_button(table.is_partial)
    written = " ".join(f'{name}="{escape(value)}"' for name, value in attributes.items())
    caption = f"<span>{escape(table.caption)}</span><button {written}>{escape(label)}</button>"
    return (
        f'<div class="lab-table" tabindex="0"><table><caption>{caption}</caption>'
        f"<thead>{line(table.header, 'th')}</thead><tbody>{body}</tbody></table></div>"
    )
