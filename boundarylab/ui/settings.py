"""Kinds of setting. One declaration gives a control, a link parameter and its documentation.

`get()` reads a setting whether or not its control is on screen, and puts it in the address.
Names and choice codes are stored in people's links: they never change, though labels may.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

import streamlit as st

from boundarylab.locale.formats import number, shorten

from .visit import EVERY_PAGE, visit

T = TypeVar("T")
N = TypeVar("N", int, float)

_DATA_BOUND: set[str] = set()


def forget_data_bound() -> None:
    """Called when the dataset changes."""
    for stored in visit().stored.values():
        for name in _DATA_BOUND:
            stored.pop(name, None)


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    label: str  # label and help are Markdown, so never users' text
    help: str
    default: T
    _: KW_ONLY
    shared: bool = False  # one value for all pages, rather than one a page
    data_bound: bool = False  # means nothing on another dataset
    after_change: Callable[[], None] | None = None

    def __post_init__(self) -> None:
        if self.data_bound:
            _DATA_BOUND.add(self.name)

    def but(self, **changes: Any) -> Self:
        """The same setting with, say, this page's default or this dataset's columns."""
        return replace(self, **changes)

    @property
    def is_set(self) -> bool:
        return self.name in self._stored

    def get(self) -> T:
        current, value = visit(), self.default
        if (text := self._stored.get(self.name)) is not None:
            try:
                value = self.parse(text)
            except ValueError:
                if self.name in current.linked:
                    current.run.notices.append(
                        f"The link says {self.name}={shorten(text, 40)}, but {self.name} takes "
                        f"{self.accepts}. The default is used instead."
                    )
                self.clear()
        if value is not None:
            current.run.address[self.name] = self.spell(value)
        return value

    def set(self, value: T) -> None:
        self._stored[self.name] = self.spell(value)
        visit().linked.discard(self.name)
        if self.after_change:
            self.after_change()

    def clear(self) -> None:
        self._stored.pop(self.name, None)
        visit().run.address.pop(self.name, None)

    def control(self) -> T:
        """Show the control and give the value. A lesson shows only those it needs, in its card."""
        value = self.get()
        if visit().lesson:
            visit().run.offered.append(self)
        else:
            self.show(value)
        return value

    def show(self, value: T) -> None:
        # A drop-down sends back the wording that it shows, so other wordings need another widget.
        wordings: Mapping[Any, str] = getattr(self, "names", getattr(self, "options", {}))
        key = f"{self._scope}{hash(tuple(wordings.items()))}:{self.name}"
        if st.session_state.get(key, value) != value:
            st.session_state[key] = value
        self.widget(
            value,
            label=self.label,
            help=self.help,
            key=key,
            on_change=lambda: self.set(st.session_state[key]),
        )

    @property
    def accepts(self) -> str:
        raise NotImplementedError

    def parse(self, text: str) -> T:
        raise NotImplementedError

    def spell(self, value: T) -> str:
        return str(value).removesuffix(".0")

    def widget(self, value: T, **common: Any) -> None:
        raise NotImplementedError

    @property
    def _scope(self) -> str:
        return EVERY_PAGE if self.shared else visit().page or ""

    @property
    def _stored(self) -> dict[str, str]:
        return visit().stored.setdefault(self._scope, {})


def _within(text: str, low: float, high: float, kind: Callable[[float], N]) -> N:
    value = float(text)
    if not (math.isfinite(value) and low <= value <= high and kind(value) == value):
        raise ValueError(text)
    return kind(value)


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
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.spell(self.low)} to {self.spell(self.high)}"

    def parse(self, text: str) -> N:
        return _within(text, self.low, self.high, type(self.default))

    def widget(self, value: N, **common: Any) -> None:
        widget: Any = st.number_input if self.typed else st.slider
        limits = {"min_value": self.low, "max_value": self.high, "step": self.step}
        widget(value=value, format=self.format, **limits, **common)


@dataclass(frozen=True)
class Ladder(Setting[N]):
    """A slider over uneven rungs, such as 0.1, 0.3, 1. A link may give a value between them."""

    rungs: Sequence[N]
    _: KW_ONLY
    wording: Callable[[N], str] = field(default=lambda value: number(value, 6))

    @property
    def accepts(self) -> str:
        low, high = min(self.rungs), max(self.rungs)
        return Number("", "", "", self.default, low, high, low).accepts

    def parse(self, text: str) -> N:
        return _within(text, min(self.rungs), max(self.rungs), type(self.default))

    def widget(self, value: N, **common: Any) -> None:
        # The widget tells options apart by their wording, so the value replaces a look-alike.
        rungs = {self.wording(rung): rung for rung in self.rungs} | {self.wording(value): value}
        options = sorted(rungs.values())
        st.select_slider(options=options, value=value, format_func=self.wording, **common)


@dataclass(frozen=True)
class Choice(Setting[str]):
    options: Mapping[str, str]  # code -> label

    @property
    def accepts(self) -> str:
        return "one of " + ", ".join(self.options)

    def parse(self, text: str) -> str:
        if (code := text.strip().lower()) not in self.options:
            raise ValueError(text)
        return code

    def widget(self, value: str, **common: Any) -> None:
        codes = list(self.options)
        st.selectbox(
            options=codes, index=codes.index(value), format_func=self.options.__getitem__, **common
        )


@dataclass(frozen=True)
class Switch(Setting[bool]):
    @property
    def accepts(self) -> str:
        return "0 or 1"

    def parse(self, text: str) -> bool:
        return bool(_within(text, 0, 1, int))

    def spell(self, value: bool) -> str:
        return str(int(value))

    def widget(self, value: bool, **common: Any) -> None:
        st.toggle(value=value, **common)


@dataclass(frozen=True)
class Pick(Setting[int]):
    """One of the data's own names. Links hold its position, from 1, and never the name."""

    names: Mapping[int, str] = field(default_factory=dict)  # index from 0 -> name
    data_bound: bool = field(default=True, kw_only=True)

    @property
    def accepts(self) -> str:
        return "a position in the data, counted from 1"

    def parse(self, text: str) -> int:
        if (index := int(text) - 1) not in self.names:
            raise ValueError(text)
        return index

    def spell(self, value: int) -> str:
        return str(value + 1)

    def widget(self, value: int, **common: Any) -> None:
        indices = list(self.names)
        # A drop-down's options are plain text; radio buttons would read them as Markdown.
        st.selectbox(
            options=indices,
            index=indices.index(value),
            format_func=self.names.__getitem__,
            **common,
        )


@dataclass(frozen=True)
class Picks(Setting[list[int]]):
    """Some of the data's own names. Links hold their positions, as in 1-4.7."""

    names: Mapping[int, str] = field(default_factory=dict)
    data_bound: bool = field(default=True, kw_only=True)

    @property
    def accepts(self) -> str:
        return "positions in the data, counted from 1, as in 1-4.7"

    def parse(self, text: str) -> list[int]:
        one = Pick(self.name, self.label, self.help, 0, self.names)
        picked: set[int] = set()
        for run in filter(None, text.split(".")):
            first, _, last = run.partition("-")
            picked.update(range(one.parse(first), one.parse(last or first) + 1))
        return sorted(picked & self.names.keys())

    def spell(self, value: list[int]) -> str:
        positions = {index + 1 for index in value}
        firsts = sorted(each for each in positions if each - 1 not in positions)
        lasts = sorted(each for each in positions if each + 1 not in positions)
        runs = zip(firsts, lasts, strict=True)
        return ".".join(f"{first}-{last}" if last > first else str(first) for first, last in runs)

    def widget(self, value: list[int], **common: Any) -> None:
        st.multiselect(
            options=list(self.names), default=value, format_func=self.names.__getitem__, **common
        )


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
        return "a number from 0 up"

    def parse(self, text: str) -> float:
        return _within(text, 0, math.inf, float)
