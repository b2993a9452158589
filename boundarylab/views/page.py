"""A page: its address, its words, its usual data and its view."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from types import ModuleType
from typing import Any

from boundarylab.figures.plane import Plane

from .blocks import Blocks
from .context import Context
from .data import Data, MapColumns, usual_map
from .settings import Setting


@dataclass(frozen=True)
class Page:
    name: str  # its path in links
    menu: str
    title: str
    question: str
    view: Callable[[Data, Context], Blocks]
    _: KW_ONLY
    settings: tuple[Setting[Any], ...] = ()
    dataset: str | None = None  # until the visitor chooses; None for a page without data
    suggests_dataset: bool = False  # offers its own while another is chosen
    map_columns: MapColumns = usual_map
    # For a page that divides the rows further, so that the sidebar counts them as it does.
    divide: Callable[[Plane, Context], Plane] = lambda plane, ctx: plane


def declared_in(*modules: ModuleType) -> tuple[Setting[Any], ...]:
    found = [each for module in modules for each in vars(module).values()]
    return tuple({each.name: each for each in found if isinstance(each, Setting)}.values())
