"""A file that a visitor brought: its bytes, and the table that was last read from them."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock

from .formats import Outline, outline
from .reader import read_table
from .table import ReadOptions, Table, TableError


@dataclass(eq=False)
class Upload:
    name: str
    data: bytes = field(repr=False)
    _asked: tuple[ReadOptions, Table | None] | None = None
    _outcome: Table | str = ""  # a message, since an exception would keep the reader's memory
    # A rerun may start while the last one is still reading; it waits and shares the result.
    _lock: Lock = field(default_factory=Lock)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.data).digest()

    @property
    def fingerprint(self) -> str:
        """Enough to tell one file from another, and too short to say what it holds."""
        return self.digest[:4].hex()

    @cached_property
    def _outline(self) -> Outline:
        return outline(self.data)

    @property
    def sheets(self) -> tuple[str, ...]:
        """A workbook's sheets or a zip's files, even if the usual one holds no table."""
        return self._outline.sheets

    @property
    def overrides(self) -> frozenset[str]:
        """The fields of ReadOptions that mean something for this file."""
        return self._outline.overrides

    @property
    def reading_bytes(self) -> int:
        return 10 * len(self.data)

    def has_read(self, options: ReadOptions, like: Table | None = None) -> bool:
        return self._asked == (options, like)

    def read(self, options: ReadOptions, like: Table | None = None) -> Table:
        with self._lock:
            if not self.has_read(options, like):
                self._asked, self._outcome = None, ""
                try:
                    self._outcome = read_table(self.data, self.name, options, like)
                except TableError as error:
                    self._outcome = str(error)
                self._asked = (options, like)
            if isinstance(self._outcome, str):
                raise TableError(self._outcome)
            return self._outcome

    def forget_table(self) -> None:
        with self._lock:
            self._asked, self._outcome = None, ""

    def opening_lines(self, encoding: str | None, count: int) -> list[str]:
        """The start of a text file, as it was saved."""
        opening = self._outline.opening.decode(encoding or "utf-8", errors="replace")
        return opening.removeprefix("\ufeff").splitlines()[:count]
