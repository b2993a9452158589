"""A file that a visitor brought: its bytes, and the table that was last read from them."""

import hashlib
from contextlib import suppress
from threading import Lock

from .formats import ARFF, HEAD, JSON, binary, refusing_damage, unpack, workbook
from .reader import read_table
from .table import ReadOptions, Table, TableError

EVERY_OPTION = frozenset(vars(ReadOptions()))


class Upload:
    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data, self.digest = name, data, hashlib.sha256(data).digest()
        self.fingerprint = self.digest[:4].hex()  # tells files apart, but not what they hold
        self.sheets: tuple[str, ...] = ()  # or a zip's files, even if the usual one has no table
        self.overrides = frozenset[str]()  # the fields of ReadOptions that apply to this file
        self.reading_bytes = 20 * 2**20  # a generous estimate of the peak memory of `read`
        self._opening = b""
        # The last read. A refusal is kept as text, as an exception would keep the reader's memory.
        self._last: dict[tuple[ReadOptions, Table | None], Table | str] = {}
        self._lock = Lock()  # a rerun that starts during a read waits, and shares the result
        with suppress(TableError), refusing_damage():  # then `read` is refused as early
            data, _chosen, self.sheets = unpack(data)
            self.overrides = EVERY_OPTION if self.sheets else self.overrides
            self.reading_bytes += self._inspect(data)

    def _inspect(self, data: bytes) -> int:
        """Note what the format leaves open, and return the memory, by measured factors."""
        if binary.SIGNATURE.match(data):
            rows, columns, size = binary.measure(data)
            return 40 * rows * columns + 4 * size
        if workbook.SIGNATURE.match(data):
            self.overrides |= EVERY_OPTION - {"separator", "encoding"}
            sheets = workbook.measure(data)
            self.sheets = self.sheets or tuple(sheets)
            return sum(220 * each.loadable + 8 * each.size for each in sheets.values())
        self._opening, head = data[:HEAD], data[:HEAD].decode("utf-8-sig", errors="replace")
        fixed = {"header_row", "separator"} if JSON.match(head) or ARFF.match(head) else set()
        self.overrides |= EVERY_OPTION - {"sheet", *fixed}
        cells, lines = (max(map(data.count, marks)) for marks in (b",;\t| ", b"\r\n"))
        return 12 * len(data) + 30 * cells + 200 * lines + 250 * data.count(b'":')

    def has_read(self, options: ReadOptions, like: Table | None = None) -> bool:
        return (options, like) in self._last

    def read(self, options: ReadOptions, like: Table | None = None) -> Table:
        with self._lock:
            if not self.has_read(options, like):
                self._last.clear()
                try:
                    self._last[options, like] = read_table(self.data, self.name, options, like)
                except TableError as error:
                    self._last[options, like] = str(error)
            if isinstance(outcome := self._last[options, like], str):
                raise TableError(outcome)
            return outcome

    def forget_table(self) -> None:
        with self._lock:
            self._last.clear()

    def opening_lines(self, encoding: str | None, count: int) -> list[str]:
        """The start of a text file, as it was saved."""
        text = self._opening.decode(encoding or "utf-8", errors="replace").removeprefix("\ufeff")
        return text.splitlines()[:count]
