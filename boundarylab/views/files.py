"""The place of one uploaded file, and the settings that overrule how it is read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from boundarylab.choices.labelled import label_dataset
from boundarylab.datasets.drawing import Drawing
from boundarylab.errors import DataError
from boundarylab.locale import _
from boundarylab.locale.formats import quoted
from boundarylab.tables import NO_HEADER, ONE_COLUMN, SPACES, ReadOptions, Table, write_csv
from boundarylab.tables.upload import Upload

from . import reading_settings as settings
from .memory import Runner
from .settings import Setting
from .store import Store

T = TypeVar("T")
Get = Callable[[Setting[Any]], Any]

SEPARATOR_MARKS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "spaces": SPACES,
    "colon": ":",
    "none": ONE_COLUMN,
}


@dataclass(frozen=True)
class Overrides:
    """One file's reading settings, under names that start with `prefix`."""

    prefix: str = ""
    in_links: bool = True

    @property
    def settings(self) -> list[Setting[Any]]:
        return [self._own(setting) for setting in settings.READING.values()]

    @property
    def fingerprint(self) -> Setting[str]:
        """Has a value only while a link waits for its file."""
        return self._own(settings.FINGERPRINT)

    def applicable(self, upload: Upload) -> list[Setting[Any]]:
        """Those that make sense for this kind of file."""
        return [
            self._sheet(upload) if each is settings.SHEET else self._own(each)
            for option, each in settings.READING.items()
            if option in upload.overrides
        ]

    def options(self, upload: Upload, get: Get, like: Table | None = None) -> ReadOptions:
        header, encoding = get(self._own(settings.HEADER)), get(self._own(settings.ENCODING))
        return ReadOptions(
            dict(enumerate(upload.sheets)).get(get(self._sheet(upload))),
            int(header) if header.isdigit() else NO_HEADER if header == "none" else None,
            SEPARATOR_MARKS.get(get(self._own(settings.SEPARATOR))),
            {"point": ".", "comma": ","}.get(get(self._own(settings.DECIMAL))),
            None if encoding == settings.AUTOMATIC else encoding,
            get(self._own(settings.SPELLINGS)) or bool(like and like.detected.keep_spellings),
            {"dmy": True, "mdy": False}.get(get(self._own(settings.DATE_ORDER))),
        )

    def read(self, upload: Upload, get: Get, runner: Runner, like: Table | None = None) -> Table:
        options = self.options(upload, get, like)
        if not upload.has_read(options, like):
            runner.reserve(upload.reading_bytes)
        return upload.read(options, like)

    def copy(self, store: Store, source: "Overrides | None") -> None:
        """Take another file's overrides or, with None, go back to working everything out."""
        for place, setting in enumerate(self.settings):
            text = store.text(source.settings[place]) if source else None
            if store.text(setting) != text:
                store.write(setting, text)

    def _own(self, setting: Setting[T]) -> Setting[T]:
        in_links = "once set" if self.in_links else "never"
        return setting.but(name=self.prefix + setting.name, in_links=in_links)

    def _sheet(self, upload: Upload) -> Setting[int]:
        names = {settings.SHEET.default: _("Automatic")} | dict(enumerate(upload.sheets))
        return self._own(settings.SHEET).but(names=names)


@dataclass
class FileSlot:
    """A new file replaces the one in use only once it has been read."""

    overrides: Overrides
    in_use: Upload | None = None
    waiting: Upload | None = None
    refusal: str = ""  # why `waiting` cannot be read

    @property
    def waiting_overrides(self) -> Overrides:
        return Overrides(f"new_{self.overrides.prefix}", in_links=False)

    def receive(self, store: Store, name: str, data: bytes) -> None:
        self.waiting, self.refusal = Upload(name, data), ""
        # A file gets the overrides of the link that asked for it.
        is_asked_for = self.in_use is None or self.awaited(store)
        self.waiting_overrides.copy(store, self.overrides if is_asked_for else None)

    def awaited(self, store: Store) -> str:
        """The fingerprint of the file that a link is waiting for, if any."""
        return store.get(self.overrides.fingerprint)

    def wrong_file(self, store: Store) -> Upload | None:
        """The newest file, if a link is waiting for another."""
        newest, awaited = self.waiting or self.in_use, self.awaited(store)
        return newest if newest and awaited and newest.fingerprint != awaited else None

    def stop_awaiting(self, store: Store, found: Upload | None) -> None:
        if found and found.fingerprint == self.awaited(store):
            store.write(self.overrides.fingerprint, None)

    def discard_waiting(self) -> None:
        self.waiting, self.refusal = None, ""

    def clear(self, store: Store) -> None:
        self.in_use = None
        self.discard_waiting()
        self.overrides.copy(store, None)

    def can_admit(self, store: Store, runner: Runner, like: Table | None = None) -> bool:
        if self.waiting is None:
            return False
        if self.wrong_file(store):
            self.refusal = _(
                "{file} is not the file that this link was made with. Upload that one, and the "
                "link's settings will be applied to it.",
                file=quoted(self.waiting.name),
            )
            return False
        try:
            self.waiting_overrides.read(self.waiting, store.get, runner, like)
        except DataError as error:
            self.refusal = _(
                "{file} was not read. {reason} Nothing else changed.",
                file=quoted(self.waiting.name),
                reason=error,
            )
            return False
        return True

    def admit(self, store: Store) -> None:
        self.overrides.copy(store, self.waiting_overrides)
        self.in_use = self.waiting
        self.discard_waiting()


def as_file(drawing: Drawing) -> Upload:
    """The CSV that goes with a drawing's link."""
    return Upload("drawing.csv", write_csv(label_dataset(drawing.rows()).table.frame))
