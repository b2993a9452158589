"""Zip, gzip and bzip2 files, which are measured before they are unpacked."""

import bz2
import gzip
import io
import re
import zipfile

from boundarylab.limits import MAX_BYTES
from boundarylab.locale import _
from boundarylab.locale.formats import listed, quoted

from ..grid import check_unpacked
from ..table import TableError

WORKBOOK_PART = re.compile(r"(?i)\[Content_Types\]\.xml|(xl/)?workbook\.xml|content\.xml")
HIDDEN = re.compile(r"(^|/)(__MACOSX/|[.~][^/]*$|Thumbs\.db$|$)")
NOT_DATA = re.compile(r"(?i)read.?me|licen[cs]e|codebook|(^|/)index$|\.(names|md|pdf|docx?|html?)$")
TABLE_NAME = re.compile(r"(?i)\.(csv|tsv|tab|data?|xlsx?|ods|arff|jsonl?|parquet|sav|dta)$")


def unpack(data: bytes, wanted: str | None) -> tuple[bytes, str | None, tuple[str, ...]]:
    """The file inside; its name and the names to choose from, if there are several."""
    if re.match(rb"\x1f\x8b|BZh\d1AY&SY", data):
        with (bz2 if data.startswith(b"B") else gzip).open(io.BytesIO(data)) as stream:
            check_unpacked(stream.seek(MAX_BYTES + 1))  # seeking keeps none of what it passes
            stream.seek(0)
            return stream.read(), None, ()
    if not data.startswith(b"PK\x03\x04"):
        return data, None, ()
    archive = zipfile.ZipFile(io.BytesIO(data))
    sizes = {part.filename: part.file_size for part in archive.infolist()}
    if any(map(WORKBOOK_PART.fullmatch, sizes)):
        return data, None, ()
    names = tuple(name for name in sizes if not HIDDEN.search(name))
    name = max(names, key=lambda n: (not NOT_DATA.search(n), bool(TABLE_NAME.search(n)), sizes[n]))
    if len(names) > 1 and wanted is not None:
        name = require_sheet(wanted, names)
    check_unpacked(sizes[name])
    return archive.open(name).read(sizes[name]), name, names if len(names) > 1 else ()


def require_sheet(wanted: str, names: tuple[str, ...]) -> str:
    if wanted not in names:
        message = _("There is no sheet {name}. Choose from {names}.")
        raise TableError(message.format(name=quoted(wanted), names=listed(names)))
    return wanted
