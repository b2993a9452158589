"""Settings' values, kept as the text that links carry and parsed when they are read.

So a link, a lesson and a control all change a setting in the same way.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .settings import Playhead, Setting

T = TypeVar("T")
EVERY_PAGE = "*"
Texts = dict[str, str]  # by the setting's name


@dataclass
class Store:
    page: str
    texts: dict[str, Texts] = field(default_factory=dict)  # by page, or EVERY_PAGE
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

    def texts_of(self, settings: Iterable[Setting[Any]]) -> Texts:
        return {each.name: text for each in settings if (text := self.text(each)) is not None}

    def swap(self, settings: Sequence[Setting[Any]], texts: Mapping[str, str]) -> Texts:
        """Give these settings other values, and return the ones that they had."""
        before = self.texts_of(settings)
        for setting in settings:
            self.write(setting, texts.get(setting.name))
        return before


def checked_texts(given: object) -> Texts:
    """Settings from outside. Like a link's, their values are checked when they are read."""
    if not isinstance(given, dict) or not all(isinstance(each, str) for each in given.values()):
        raise ValueError("settings must be texts")
    return dict(given)


def checked_scopes(given: object) -> dict[str, Texts]:
    if not isinstance(given, dict):
        raise ValueError("settings must be grouped by name")
    return {scope: checked_texts(texts) for scope, texts in given.items()}
