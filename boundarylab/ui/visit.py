"""One visitor's settings, and what the current run of the page has done with them.

Settings are kept as the text that links carry, and parsed when read. So a link, a lesson and a
control all change a setting in the same way.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

if TYPE_CHECKING:
    from boundarylab.lessons import Lesson

    from .settings import Setting

EVERY_PAGE = "*"


@dataclass
class Run:
    """Starts afresh with each rerun."""

    status: DeltaGenerator  # where progress shows
    address: dict[str, str] = field(default_factory=dict)  # the settings that shaped this page
    notices: list[str] = field(default_factory=list)
    offered: "list[Setting[Any]]" = field(default_factory=list)  # for a lesson to choose from
    remembered: set[tuple[str, str, str]] = field(default_factory=set)  # the results in use
    in_view: bool = False  # below the main picture
    started: float = field(default_factory=monotonic)


@dataclass
class Visit:
    page: str | None = None
    lesson: "Lesson | None" = None
    stored: dict[str, dict[str, str]] = field(default_factory=dict)  # by page, or EVERY_PAGE
    linked: set[str] = field(default_factory=set)  # names whose value came from a link
    links_opened: int = 0
    run: Run = field(init=False)

    def open_link(self, page: str, parameters: Mapping[str, str]) -> None:
        self.stored |= {page: dict(parameters), EVERY_PAGE: dict(parameters)}
        self.linked = set(parameters)
        self.links_opened += 1


_RUNNING: ContextVar[Visit | None] = ContextVar("visit", default=None)


def visit() -> Visit:
    return _RUNNING.get() or st.session_state.setdefault("visit", Visit())


@contextmanager
def running() -> Iterator[Visit]:
    """Holds the visit for one run, since the session state is slow to ask hundreds of times."""
    token = _RUNNING.set(visit())
    try:
        yield visit()
    finally:
        _RUNNING.reset(token)
