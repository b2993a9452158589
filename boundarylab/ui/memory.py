"""Remembers results for one visitor, and shows the progress of long work."""

import inspect
import time
from collections.abc import Callable, Container
from typing import Any, TypeVar

import streamlit as st

from .visit import visit

R = TypeVar("R")
Name = tuple[str, str, str]  # module, function, slot

PATIENCE = 0.4  # seconds into a rerun before a progress bar appears
BETWEEN_UPDATES = 0.1


def remember(work: Callable[..., R], *arguments: Any, slot: str = "") -> R:
    """`work(*arguments)`, or its last result if the arguments are equal to the last ones.

    Arguments are small values, or objects that compare by identity; never bare arrays. Only the
    latest result is kept for each function and `slot`, in the visitor's own session. If `work`
    takes `progress`, it gets a bar, and is abandoned as soon as a control moves.
    """
    memory = _memory()
    name = (work.__module__, work.__qualname__, slot)
    visit().run.remembered.add(name)
    if (last := memory.get(name)) and last[0] == arguments:
        return last[1]
    del last
    memory.pop(name, None)
    if _reports_progress(work):
        bar = _ProgressBar()
        try:
            result = work(*arguments, progress=bar)
        finally:
            bar.close()
    else:
        result = work(*arguments)
    memory[name] = (arguments, result)
    return result


def forget_results(but: Container[Name] = ()) -> None:
    memory = _memory()
    for name in list(memory):
        if name not in but:
            memory.pop(name, None)


def _memory() -> dict[Name, tuple[tuple[Any, ...], Any]]:
    return st.session_state.setdefault("memory", {})


def _reports_progress(work: Callable[..., Any]) -> bool:
    return "progress" in inspect.signature(work).parameters


class _ProgressBar:
    def __init__(self) -> None:
        self.slot = visit().run.status
        self.due = visit().run.started + PATIENCE
        self.shown = False

    def __call__(self, share: float) -> None:
        if time.monotonic() >= self.due:
            # Streamlit stops an outdated run at its next element, so this also interrupts.
            self.slot.progress(min(max(share, 0.0), 1.0), "Working… move any control to interrupt.")
            self.due, self.shown = time.monotonic() + BETWEEN_UPDATES, True

    def close(self) -> None:
        if self.shown:
            self.slot.empty()
