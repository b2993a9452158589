"""A visitor's own files and drawing, which live in their session and nowhere else."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from boundarylab.datasets.drawing import Drawing
from boundarylab.errors import DataError
from boundarylab.locale.formats import quoted
from boundarylab.tables import Table, TableError
from boundarylab.tables.upload import Upload

from .data_settings import BY_COLUMN, DATA, DRAWN, TEST_FILE, UPLOAD, start_afresh
from .memory import forget_results
from .overrides import Keepsake, Overrides
from .visit import visit

READING, TEST_READING = Overrides(), Overrides("test_")


@dataclass
class Shelf:
    """The place of one file. A new file replaces the one in use only once it has been read."""

    overrides: Overrides
    in_use: Upload | None = None
    waiting: Upload | None = None
    refusal: str = ""  # why `waiting` cannot be read
    arrivals: int = 0

    @property
    def trial(self) -> Overrides:
        return Overrides(f"new_{self.overrides.prefix}", in_links=False)

    def receive(self, name: str, data: bytes) -> None:
        self.waiting, self.refusal = Upload(name, data), ""
        self.arrivals += 1
        self.trial.take(None if self.in_use else self.overrides)  # those of a link, if any

    def discard_waiting(self) -> None:
        self.waiting, self.refusal = None, ""

    def clear(self) -> None:
        self.in_use = None
        self.discard_waiting()
        self.overrides.take(None)

    def can_admit(self, like: Table | None = None) -> bool:
        if self.waiting is None:
            return False
        if self.in_use is None:
            self.overrides.options(self.waiting)  # gives notice of a link's bad values
        try:
            _read(self.waiting, self.trial, like)
        except TableError as error:
            self.refusal = (
                f"{quoted(self.waiting.name)} was not read. {error} Nothing else changed."
            )
            return False
        return True

    def admit(self) -> None:
        self.overrides.take(self.trial)
        self.in_use = self.waiting
        self.discard_waiting()

    def uploader(self, label: str, place: str) -> None:
        # A new key empties the box, so that the shelf alone holds the bytes.
        key = f"file-{place}-{self.arrivals}"

        def received() -> None:
            if (file := st.session_state[key]) is not None:
                self.receive(file.name, file.getvalue())
                _release(file.file_id)

        st.file_uploader(label, key=key, on_change=received)


def _reading_keepsake() -> Keepsake:
    return Keepsake([*READING.names, *TEST_READING.names, TEST_FILE.name])


def _column_keepsake() -> Keepsake:
    return Keepsake([setting.name for setting in BY_COLUMN])


@dataclass
class OwnData:
    main: Shelf = field(default_factory=lambda: Shelf(READING))
    test: Shelf = field(default_factory=lambda: Shelf(TEST_READING))
    drawing: Drawing | None = None
    reading: Keepsake = field(default_factory=_reading_keepsake)
    by_column: Keepsake = field(default_factory=_column_keepsake)

    def admit_new_file(self) -> None:
        if not self.main.can_admit():
            return
        asked_for = {UPLOAD: self.main.in_use is None, DRAWN: self.drawing is None}
        if asked_for.get(DATA.get()):  # a link that asked for this file keeps its settings
            DATA.but(after_change=forget_results).set(UPLOAD)
        else:
            DATA.set(UPLOAD)
            self.test.clear()
        self.reading, self.by_column = _reading_keepsake(), _column_keepsake()
        self.main.admit()

    def refused(self, code: str) -> list[Shelf]:
        """The shelves with a new file that could not be read, given the dataset in use."""
        shelves = (self.main, self.test) if code == UPLOAD else (self.main,)
        return [shelf for shelf in shelves if shelf.refusal]

    def forget_files(self) -> None:
        self.main.clear()
        self.test.clear()
        start_afresh()
        DATA.clear()

    def forget_test_file(self) -> None:
        self.test.clear()
        TEST_FILE.clear()

    def look_away(self) -> None:
        """Other data is in use; the file's settings will be back when it is chosen again."""
        self.reading.leave()
        self.by_column.leave()

    def table(self) -> Table:
        if (upload := self.main.in_use) is None:
            raise DataError(
                "This needs your file, which links never hold. Upload it in the sidebar, "
                "and any settings from the link will be applied to it."
            )
        self.reading.follow(UPLOAD)
        try:
            table = _read(upload, READING)
        except TableError as error:
            raise DataError(f"{error} The Data page sets how the file is read.") from None
        self.by_column.follow((table.detected.sheet, table.frame.shape[1]))
        return table

    def test_table(self, like: Table) -> Table:
        if (upload := self.test.in_use) is None:
            raise DataError(
                "This needs your test file too. Upload it under “Test file” in the sidebar, "
                "or switch the test file off there."
            )
        try:
            return _read(upload, TEST_READING, like)
        except TableError as error:
            raise DataError(f"The test file was not read. {error}") from None


def own_data() -> OwnData:
    if "own_data" not in st.session_state:
        st.session_state["own_data"] = OwnData()
    return st.session_state["own_data"]


@contextmanager
def busy(doing: str) -> Iterator[None]:
    """Shows a timer if the work, which cannot tell how far it is, takes over half a second."""
    with visit().run.status, st.spinner(doing, show_time=True):
        yield


def _read(upload: Upload, overrides: Overrides, like: Table | None = None) -> Table:
    options = overrides.options(upload)
    if like and like.detected.keep_spellings:
        options = replace(options, keep_spellings=True)
    with nullcontext() if upload.has_read(options, like) else busy("Reading the file…"):
        return upload.read(options, like)


def _release(file_id: str) -> None:
    """Streamlit would otherwise keep every file that a visitor ever sent, until they leave."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)
