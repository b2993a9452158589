"""Kinds of setting. One declaration gives a control, a link parameter and its documentation.

Names and choice codes are stored in people's links: they never change, though labels may.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Generic, Literal, Self, TypeVar

from boundarylab.locale import N_, _
from boundarylab.locale.formats import joined, number

T = TypeVar("T")
N = TypeVar("N", int, float)


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    label: str  # label and help are marked with N_, and are never users' text
    help: str
    default: T
    _: KW_ONLY
    shared: bool = False  # one value for all pages, rather than one a page
    data_bound: bool = False  # means nothing on another dataset
    resets: "tuple[Setting[Any], ...]" = ()  # lose their meaning when this one changes
    in_links: Literal["always", "once set", "never"] = "always"
    follows_results: bool = False  # its options or its default change as a slider moves

    def but(self, **changes: Any) -> Self:
        """The same setting with, say, this page's default or this dataset's columns."""
        return replace(self, **changes)

    @property
    def accepts(self) -> str:
        raise NotImplementedError

    def parse(self, text: str) -> T:
        """Raises ValueError for a text that the setting does not accept."""
        raise NotImplementedError

    def can_parse(self, text: str) -> bool:
        with suppress(ValueError):
            self.parse(text)
            return True
        return False

    def spell(self, value: T) -> str:
        return str(value).removesuffix(".0")


def _within(text: str, low: float, high: float, kind: Callable[[float], N]) -> N:
    value = float(text)
    if not (math.isfinite(value) and low <= value <= high and kind(value) == value):
        raise ValueError(text)
    return kind(value)


def _between(setting: Setting[N], low: N, high: N) -> str:
    ends = {"low": setting.spell(low), "high": setting.spell(high)}
    if isinstance(setting.default, int):
        return _("a whole number from {low} to {high}", **ends)
    return _("a number from {low} to {high}", **ends)


@dataclass(frozen=True)
class Number(Setting[N]):
    """A slider, or a box to type in. Whole numbers only if the default is an int."""

    low: N
    high: N
    step: N
    _: KW_ONLY
    typed: bool = False
    format: str | None = None

    @property
    def accepts(self) -> str:
        return _between(self, self.low, self.high)

    def parse(self, text: str) -> N:
        return _within(text, self.low, self.high, type(self.default))


@dataclass(frozen=True)
class Slider(Setting[N]):
    """A slider over uneven values, such as 0.1, 0.3, 1. A link may give one between them."""

    values: Sequence[N]
    _: KW_ONLY
    wording: Callable[[N], str] = field(default=lambda value: number(value, 6))

    @property
    def accepts(self) -> str:
        return _between(self, min(self.values), max(self.values))

    def parse(self, text: str) -> N:
        return _within(text, min(self.values), max(self.values), type(self.default))

    def at_most(self, most: float) -> Self:
        """With the highest such value as its default, or failing that the lowest."""
        return self.but(default=max(v for v in self.values if v <= max(most, min(self.values))))


@dataclass(frozen=True)
class Choice(Setting[str]):
    options: Mapping[str, str]  # code -> label

    @property
    def accepts(self) -> str:
        return _("one of {codes}", codes=joined(self.options))

    def parse(self, text: str) -> str:
        if (code := text.strip().lower()) not in self.options:
            raise ValueError(text)
        return code


@dataclass(frozen=True)
class Switch(Setting[bool]):
    @property
    def accepts(self) -> str:
        return _("0 or 1")

    def parse(self, text: str) -> bool:
        return bool(_within(text, 0, 1, int))

    def spell(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Entry(Setting[str]):
    """A box for one cell of the `TypedRow`, which stores it."""

    placeholder: str = field(default=N_("missing"), kw_only=True)

    def parse(self, text: str) -> str:
        return text

    def spell(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class TypedRow(Setting[dict[int, str]]):
    """What has been typed for some of the features. A category is given by its position."""

    data_bound: bool = field(default=True, kw_only=True)
    in_links: Literal["always", "once set", "never"] = field(default="once set", kw_only=True)

    @property
    def accepts(self) -> str:
        return _("features' positions and their values, as in 1:2.5~4:70")

    def parse(self, text: str) -> dict[int, str]:
        pairs = (cell.split(":", 1) for cell in text.split("~") if cell)
        return {int(position) - 1: cell for position, cell in pairs}

    def spell(self, value: dict[int, str]) -> str:
        return "~".join(f"{j + 1}:{cell.replace('~', ' ')}" for j, cell in sorted(value.items()))


@dataclass(frozen=True)
class Pick(Setting[int]):
    """One of the data's own names. Links hold its position, from 1, and never the name."""

    names: Mapping[int, str] = field(default_factory=dict)  # index from 0 -> name
    data_bound: bool = field(default=True, kw_only=True)

    @property
    def accepts(self) -> str:
        return _("a position in the data, counted from 1")

    def parse(self, text: str) -> int:
        if (index := int(text) - 1) not in self.names:
            raise ValueError(text)
        return index

    def spell(self, value: int) -> str:
        return str(value + 1)


@dataclass(frozen=True)
class Picks(Setting[list[int]]):
    """Some of the data's own names. Links hold their positions, as in 1-4.7."""

    names: Mapping[int, str] = field(default_factory=dict)
    data_bound: bool = field(default=True, kw_only=True)

    @property
    def accepts(self) -> str:
        return _("positions in the data, counted from 1, as in 1-4.7")

    def parse(self, text: str) -> list[int]:
        one = Pick(self.name, self.label, self.help, 0, self.names)
        picked: set[int] = set()
        for run in filter(None, text.split(".")):
            first, _dash, last = run.partition("-")
            picked.update(range(one.parse(first), one.parse(last or first) + 1))
        return sorted(picked & self.names.keys())

    def spell(self, value: list[int]) -> str:
        positions = {index + 1 for index in value}
        firsts = sorted(each for each in positions if each - 1 not in positions)
        lasts = sorted(each for each in positions if each + 1 not in positions)
        runs = zip(firsts, lasts, strict=True)
        return ".".join(f"{first}-{last}" if last > first else str(first) for first, last in runs)


@dataclass(frozen=True)
class Playhead(Setting[float | None]):
    """Where a player rests, in its axis's own unit; None until someone moves it.

    A sticky playhead, such as a threshold, stays put when other controls change. Otherwise a
    new scene plays again from the start.
    """

    default: float | None = None
    sticky: bool = False
    data_bound: bool = field(default=True, kw_only=True)

    @property
    def accepts(self) -> str:
        return _("a number from 0 up")

    def parse(self, text: str) -> float:
        return _within(text, 0, math.inf, float)


def tabs_setting(labels: Mapping[str, str]) -> Choice:
    help = N_("The tab below the main picture.")
    return Choice("view", N_("View"), help, next(iter(labels)), labels)
