"""A file that a visitor brought: its bytes, and the table that was last read from them."""

import hashlib
from contextlib import suppress
from functools import cached_property
from threading import Lock

from .formats import HEAD, arff, binary, records, refusing_damage, unpack, workbook
from .reader import read_table
from .table import ReadOptions, Table, TableError

EVERY_OPTION = frozenset(vars(ReadOptions()))


class Upload:
    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        self.sheets: tuple[str, ...] = ()  # or a zip's files, even if the usual one has no table
        self.overrides = frozenset[str]()  # the fields of ReadOptions that apply to this file
        self._opening = b""
        self._asked: tuple[ReadOptions, Table | None] | None = None
        self._outcome: Table | str = ""  # a message, as an exception would keep the reader's memory
        self._lock = Lock()  # a rerun that starts during a read waits, and shares the result
        with suppress(TableError), refusing_damage():
            data, _chosen, self.sheets = unpack(data)
            if self.sheets:
                self.overrides = EVERY_OPTION
            elif workbook.SIGNATURE.match(data):
                self.overrides = EVERY_OPTION - {"separator", "encoding"}
                self.sheets = tuple(workbook.measure(data))
            elif not binary.SIGNATURE.match(data):
                self._opening, self.overrides = data[:HEAD], EVERY_OPTION - {"sheet"}
                head = self._opening.decode("utf-8-sig", errors="replace")
                if records.SIGNATURE.match(head) or arff.SIGNATURE.match(head):
                    self.overrides -= {"header_row", "separator"}

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.data).digest()

    @property
    def fingerprint(self) -> str:
        """Enough to tell one file from another, and too short to say what it holds."""
        return self.digest[:4].hex()

    @cached_property
    def reading_bytes(self) -> int:
        """A generous estimate of the peak memory of `read`. The factors are measured ones."""
        needed = 0
        with suppress(TableError), refusing_damage():  # then `read` is refused as early
            data = unpack(self.data)[0]
            if workbook.SIGNATURE.match(data):
                sheets = workbook.measure(data).values()
                needed = sum(220 * each.rows * each.columns + 8 * each.size for each in sheets)
            elif binary.SIGNATURE.match(data):
                rows, columns, size = binary.measure(data)
                needed = 40 * rows * columns + 4 * size
            else:
                cells = max(data.count(mark) for mark in b",;\t| ")
                lines = max(map(data.count, b"\r\n"))
                needed = 12 * len(data) + 30 * cells + 200 * lines + 250 * data.count(b'":')
        return 20 * 2**20 + needed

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
        opening = self._opening.decode(encoding or "utf-8", errors="replace")
        return opening.removeprefix("\ufeff").splitlines()[:count]
