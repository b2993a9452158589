"""Settings' values, kept as the text that links carry and parsed when they are read.

So a link, a lesson and a control all change a setting in the same way.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .settings import Playhead, Setting

T = TypeVar("T")
EVERY_PAGE = "*"


@dataclass
class Store:
    page: str
    texts: dict[str, dict[str, str]] = field(default_factory=dict)  # by page, or EVERY_PAGE
    linked: set[str] = field(default_factory=set)  # names whose value came from a link
    # By page and playhead: the animation that its value refers to, and how often it was sent
    # somewhere by a link or a button, which the player must follow even while it plays.
    stories: dict[tuple[str, str], str] = field(default_factory=dict)
    jumps: Counter[tuple[str, str]] = field(default_factory=Counter)
    links_opened: int = 0

    def copy(self) -> "Store":
        texts = {scope: dict(each) for scope, each in list(self.texts.items())}
        return replace(self, texts=texts, stories=dict(self.stories))

    def open_link(self, page: str, parameters: Mapping[str, str]) -> None:
        self.page, self.linked = page, set(parameters)
        self.texts |= {page: dict(parameters), EVERY_PAGE: dict(parameters)}
        self.stories.clear()
        self.links_opened += 1

    def scope(self, setting: Setting[Any]) -> dict[str, str]:
        return self.texts.setdefault(EVERY_PAGE if setting.shared else self.page, {})

    def text(self, setting: Setting[Any]) -> str | None:
        return self.texts.get(EVERY_PAGE if setting.shared else self.page, {}).get(setting.name)

    def get(self, setting: Setting[T]) -> T:
        if (text := self.text(setting)) is not None:
            with suppress(ValueError):
                return setting.parse(text)
        return setting.default

    def set(self, setting: Setting[T], value: T | None) -> None:
        """None brings back the default."""
        self.write(setting, None if value is None else setting.spell(value))
        if isinstance(setting, Playhead):
            self.jumps[self.page, setting.name] += 1
        for each in setting.resets:
            self.set(each, None)

    def write(self, setting: Setting[Any], text: str | None) -> None:
        """Change one value and nothing else."""
        self.linked.discard(setting.name)
        if text is None:
            self.scope(setting).pop(setting.name, None)
        else:
            self.scope(setting)[setting.name] = text

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            for texts in self.texts.values():
                texts.pop(name, None)

    def swap(self, settings: Iterable[Setting[Any]], texts: Mapping[str, str]) -> dict[str, str]:
        """Give these settings other values, and return the ones that they had."""
        before = {}
        for setting in settings:
            if (text := self.text(setting)) is not None:
                before[setting.name] = text
            self.write(setting, texts.get(setting.name))
        return before
