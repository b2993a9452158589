"""A visitor's work: their settings, files and drawing. All else can be computed again from it."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from boundarylab.datasets.drawing import Drawing
from boundarylab.errors import DataError
from boundarylab.tables.upload import Upload

from .course import Course
from .data_settings import BY_COLUMN, DATA, DRAWN, ROWS, TEST_FILE, TEST_SHARE, UPLOAD
from .files import FileSlot, Overrides, as_file
from .memory import Runner
from .settings import Setting
from .store import Store, Texts

T = TypeVar("T")
TABLE_READING, TEST_READING = Overrides(), Overrides("test_")
NEW_ROWS_READING = Overrides("rows_", in_links=False)
OF_THE_FILE = (*TABLE_READING.settings, *TEST_READING.settings, TEST_FILE, *BY_COLUMN)
FINGERPRINTS = (TABLE_READING.fingerprint, TEST_READING.fingerprint)


@dataclass
class Work:
    store: Store
    data_bound: frozenset[str]  # the names of such settings on all pages
    table: FileSlot = field(default_factory=lambda: FileSlot(TABLE_READING))
    test: FileSlot = field(default_factory=lambda: FileSlot(TEST_READING))
    new_rows: FileSlot = field(default_factory=lambda: FileSlot(NEW_ROWS_READING))
    drawing: Drawing | None = None
    edition: int = 0  # how often the drawing was replaced other than on the drawing pad
    # The file's settings while other data is in use, and its columns' while it is read otherwise.
    file_settings: Texts = field(default_factory=dict)
    column_settings: dict[str, Texts] = field(default_factory=dict)
    shape: str = ""  # the sheet and the number of columns
    before_lesson: dict[str, Texts] = field(default_factory=dict)  # what Back returns to
    language: str = ""  # if a link or the switch has fixed it
    course: Course = field(default_factory=Course)  # the server's
    draft: Course = field(default_factory=Course)  # the one that this visitor is making
    preview: Course = field(default_factory=Course)  # a lesson that is not in the draft yet
    # Known only to the visitor's tab. It names this work, and encrypts the tab's copy of the files.
    key: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)

    @property
    def slots(self) -> dict[str, FileSlot]:
        return {"table": self.table, "test_table": self.test, "new_rows": self.new_rows}

    @property
    def uploads(self) -> list[Upload]:
        in_slots = (each for slot in self.slots.values() for each in (slot.in_use, slot.waiting))
        in_courses = (each for own in (self.draft, self.preview) for each in own.tables.values())
        return [*dict.fromkeys([*filter(None, in_slots), *in_courses])]

    @property
    def course_tables(self) -> dict[str, Upload]:
        return {**self.course.tables, **self.draft.tables, **self.preview.tables}

    @property
    def has_own_data(self) -> bool:
        return bool(self.uploads or self.drawing)

    @property
    def file_bytes(self) -> int:
        return sum(len(each.data) for each in self.uploads)

    def set(self, setting: Setting[T], value: T | None) -> None:
        """None brings back the default."""
        if setting.name == DATA.name:
            self._set_file_aside()
            self._forget_data_bound()
            if value == UPLOAD:
                self.store.swap(OF_THE_FILE, self.file_settings)
        self.store.set(setting, value)

    def open_link(self, page: str, parameters: Mapping[str, str]) -> None:
        """Other pages keep their settings, except those that belong to other data."""
        upload, source = self.table.in_use, parameters.get(DATA.name)
        own = upload.fingerprint if upload else ""
        is_same_file = parameters.get(TABLE_READING.fingerprint.name, own) == own
        self._set_file_aside()
        if source != self.store.text(DATA) or not is_same_file:
            self._forget_data_bound()
        self.store.open_link(page, parameters)
        self.shape = ""

    def settle(self, usual_data: str, runner: Runner) -> None:
        """Take in files that have arrived. Call it before showing a view."""
        store = self.store
        if self.table.can_admit(store, runner):
            self._admit_table()
        self.table.stop_awaiting(store, self.table.in_use)
        if self.drawing and self.table.awaited(store):
            self.table.stop_awaiting(store, as_file(self.drawing))
        adjusted = any(store.text(each) for each in (ROWS, TEST_SHARE, *BY_COLUMN))
        if adjusted and store.text(DATA) is None:  # so that the settings stay with their data
            store.write(DATA, usual_data)
        if store.get(DATA) != UPLOAD or self.table.in_use is None or self.table.awaited(store):
            return
        try:
            table = TABLE_READING.read(self.table.in_use, store.get, runner)
        except DataError:
            return
        shape = f"{table.detected.sheet} {table.frame.shape[1]}"
        if self.shape and shape != self.shape:
            restored = self.column_settings.get(shape, {})
            self.column_settings[self.shape] = store.swap(BY_COLUMN, restored)
        self.shape = shape
        if self.test.can_admit(store, runner, like=table):
            self.test.admit(store)
            store.set(TEST_FILE, True)
        self.test.stop_awaiting(store, self.test.in_use)

    def forget_files(self) -> None:
        self.set(DATA, None)
        self.table.clear(self.store)
        self.test.clear(self.store)
        self.file_settings = {}

    def forget_test_file(self) -> None:
        self.test.clear(self.store)
        self.set(TEST_FILE, None)
        self.set(TEST_READING.fingerprint, None)

    def _admit_table(self) -> None:
        lacking = {UPLOAD: self.table.in_use is None, DRAWN: self.drawing is None}
        is_asked_for = lacking.get(self.store.get(DATA)) or self.table.awaited(self.store)
        if not is_asked_for:  # a link that asked for it keeps its settings
            self._forget_data_bound()
            self.test.clear(self.store)
        self.store.write(DATA, UPLOAD)
        self.file_settings, self.column_settings, self.shape = {}, {}, ""
        self.table.admit(self.store)

    def _set_file_aside(self) -> None:
        if self.store.text(DATA) == UPLOAD and not self.table.awaited(self.store):
            self.file_settings = self.store.texts_of(OF_THE_FILE)

    def _forget_data_bound(self) -> None:
        names = self.data_bound | {each.name for each in (*OF_THE_FILE, *FINGERPRINTS)}
        self.store.forget(names)


Change = Callable[[Work], None]


def assign(*values: tuple[Setting[Any], Any]) -> Change:
    """The change that sets each setting in turn. None brings back a default."""

    def change(work: Work) -> None:
        for setting, value in values:
            work.set(setting, value)

    return change
