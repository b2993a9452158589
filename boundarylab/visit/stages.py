"""A slow view gives its results in stages. This runs one through to the last."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from boundarylab.views.memory import Runner

from .screen import Screen
from .visit import Visit

Start = Callable[[Visit], AbstractContextManager[Runner]]  # one run of a view


def in_place(visit: Visit) -> AbstractContextManager[Runner]:
    return nullcontext(Runner())


def finished(visit: Visit, start: Start) -> Screen:
    while True:
        with start(visit) as runner:
            if not (screen := visit.show(runner).finish()).unfinished:
                return screen
