"""The ways to put text on a page. Anything that may hold users' text goes through these.

Streamlit's own text elements read Markdown, which turns `$`, links and images into something
else and fetches the images. A test keeps computed strings out of those elements.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal

import streamlit as st

Tone = Literal["plain", "small", "info", "warning", "error"]


def say(text: str, tone: Tone = "plain") -> None:
    role = ' role="alert"' if tone == "error" else ""
    st.html(f'<p class="lab-say lab-{tone}"{role}>{escape(text)}</p>')


def say_all(texts: Iterable[str], tone: Tone = "small") -> None:
    if text := "\n".join(texts):
        say(text, tone)


def heading(text: str) -> None:
    st.html(f'<h2 class="lab-heading">{escape(text)}</h2>')


def title(name: str, question: str) -> None:
    st.html(f'<div class="lab-title"><h1>{escape(name)}</h1><span>{escape(question)}</span></div>')


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    caption: str = "",
    text_columns: Sequence[int] = (0,),
    strong: Sequence[int] = (),
) -> None:
    """A table of ready-formatted cells. Rows listed in `strong` stand out; long tables scroll."""

    def line(cells: Sequence[str], tag: str, emphasis: bool = False) -> str:
        body = "".join(
            f"<{tag}{' class=lab-words' if j in text_columns else ''}>{escape(cell)}</{tag}>"
            for j, cell in enumerate(cells)
        )
        return f"<tr{' class=lab-strong' if emphasis else ''}>{body}</tr>"

    body = "".join(line(cells, "td", i in strong) for i, cells in enumerate(rows))
    st.html(
        f'<div class="lab-table" tabindex="0"><table><caption>{escape(caption)}</caption>'
        f"<thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table></div>"
    )


def literal(text: str) -> str:
    """`text` for a widget's label, which is always Markdown: a code span shows it as typed."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"
