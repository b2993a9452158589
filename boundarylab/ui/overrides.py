"""The settings that overrule the reader, and a way to keep settings with the file they suit."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from boundarylab.tables import NO_HEADER, ONE_COLUMN, SPACES, ReadOptions
from boundarylab.tables.upload import Upload

from . import data_settings as settings
from .settings import Setting
from .visit import EVERY_PAGE, visit

T = TypeVar("T")

# What each of settings.READING sets.
READ_OPTIONS = (
    "sheet",
    "header_row",
    "separator",
    "decimal",
    "encoding",
    "day_first",
    "keep_spellings",
)

SEPARATOR_MARKS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "spaces": SPACES,
    "colon": ":",
    "none": ONE_COLUMN,
}


def unlinked(setting: Setting[T]) -> T:
    """The value, which goes into the address only once it is set: a default may be a cell."""
    value = setting.get()
    if not setting.is_set:
        visit().run.address.pop(setting.name, None)
    return value


def _stored() -> dict[str, str]:
    return visit().stored.setdefault(EVERY_PAGE, {})


@dataclass(frozen=True)
class Overrides:
    """One file's reading settings, under names that start with `prefix`."""

    prefix: str = ""
    in_links: bool = True

    @property
    def names(self) -> list[str]:
        return [self.prefix + setting.name for setting in settings.READING]

    def options(self, upload: Upload) -> ReadOptions:
        sheet = None
        if self._own(settings.SHEET).is_set:
            sheet = dict(enumerate(upload.sheets)).get(self._value(self._sheet(upload)))
        header = self._value(self._own(settings.HEADER))
        encoding = self._value(self._own(settings.ENCODING))
        return ReadOptions(
            sheet,
            int(header) if header.isdigit() else NO_HEADER if header == "none" else None,
            SEPARATOR_MARKS.get(self._value(self._own(settings.SEPARATOR))),
            {"point": ".", "comma": ","}.get(self._value(self._own(settings.DECIMAL))),
            None if encoding == settings.AUTOMATIC else encoding,
            self._value(self._own(settings.SPELLINGS)),
            {"dmy": True, "mdy": False}.get(self._value(self._own(settings.DATE_ORDER))),
        )

    def show(self, upload: Upload) -> None:
        """The controls that apply to this kind of file."""
        reading: tuple[Setting[Any], ...] = settings.READING
        for each, option in zip(reading, READ_OPTIONS, strict=True):
            if option in upload.overrides:
                own: Setting[Any] = (
                    self._sheet(upload) if each is settings.SHEET else self._own(each)
                )
                own.show(self._value(own))

    def take(self, other: "Overrides | None") -> None:
        """Copy another file's overrides or, with None, go back to working everything out."""
        stored = _stored()
        for name in self.names:
            stored.pop(name, None)
        if other:
            pairs = zip(self.names, other.names, strict=True)
            stored |= {mine: stored[theirs] for mine, theirs in pairs if theirs in stored}

    def _own(self, setting: Setting[T]) -> Setting[T]:
        # Overrides that are still being tried outlast the change of dataset that they bring about.
        return setting.but(name=self.prefix + setting.name, data_bound=self.in_links)

    def _sheet(self, upload: Upload) -> Setting[int]:
        names = {settings.SHEET.default: "Automatic"} | dict(enumerate(upload.sheets))
        return self._own(settings.SHEET).but(names=names)

    def _value(self, setting: Setting[T]) -> T:
        value = unlinked(setting)
        if not self.in_links:
            visit().run.address.pop(setting.name, None)
        return value


@dataclass
class Keepsake:
    """Puts some settings back as they were when a situation, such as a sheet, was last in use."""

    names: Iterable[str]
    kept: dict[Hashable, dict[str, str]] = field(default_factory=dict)
    situation: Hashable = None

    def follow(self, situation: Hashable) -> None:
        stored = _stored()
        if self.kept and situation != self.situation:
            for name in self.names:
                stored.pop(name, None)
            stored |= self.kept.get(situation, {})
        self.situation = situation
        self.kept[situation] = {name: stored[name] for name in self.names if name in stored}

    def leave(self) -> None:
        self.situation = None
