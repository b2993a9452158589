"""A course on a disk or in a zip. Only its lesson files and tables are ever read."""

import io
import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from boundarylab.errors import DataError
from boundarylab.limits import MAX_BYTES, MAX_COURSE_FILES, MAX_MEGABYTES
from boundarylab.locale import _
from boundarylab.tables.upload import Upload
from boundarylab.views.archive import DAMAGE, unpacked
from boundarylab.views.course import Course

from .parsing import parse_course, tables_named

# Any other file, such as notes.txt, is a table only if a lesson says so.
TABLES = (".csv", ".tsv", ".tab", ".arff", ".xlsx", ".xls", ".ods", ".parquet", ".sav", ".dta")
HIDDEN = (".", "~$")  # and what office programs leave beside an open file

Reserve = Callable[[int], None]


class _File(NamedTuple):
    size: int
    read: Callable[[], bytes]


def read_course(path: Path) -> Course:
    """Raises DataError if it is no course at all."""
    try:
        if not path.is_dir():
            check_size(path.stat().st_size, 1)
            return unzip_course(path.read_bytes())
        inside = (each for each in path.iterdir() if each.is_file() and not each.is_symlink())
        return _course({each.name: _File(each.stat().st_size, each.read_bytes) for each in inside})
    except OSError as error:
        raise DataError(_("It cannot be read: {reason}.", reason=error.strerror)) from None


def unzip_course(data: bytes, reserve: Reserve = lambda size: None) -> Course:
    """The course is the topmost folder of the zip that has a lesson file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            paths = {PurePosixPath(e.filename.replace("\\", "/")): e for e in archive.infolist()}
            folders = [path.parent for path in paths if _is_text(path.name)]
            top = min(folders, key=lambda folder: len(folder.parts), default=None)
            files = {
                path.name: _File(entry.file_size, partial(unpacked, archive, entry))
                for path, entry in paths.items()
                if path.parent == top and not entry.is_dir()
            }
            return _course(files, reserve)
    except DAMAGE:
        raise DataError(_("It is not a zip file, or is damaged.")) from None


def zip_files(files: Mapping[str, bytes]) -> bytes:
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return zipped.getvalue()


def zip_course(course: Course) -> bytes:
    return zip_files({**course.texts, **{each.name: each.data for each in course.tables.values()}})


def check_size(size: int, count: int) -> None:
    if size > MAX_BYTES or count > MAX_COURSE_FILES:
        raise DataError(
            _(
                "A course may have {files} files, of {size} MB in all.",
                files=MAX_COURSE_FILES,
                size=MAX_MEGABYTES,
            )
        )


def _is_text(name: str) -> bool:
    return name.lower().endswith(".toml") and not name.startswith(HIDDEN)


def _course(files: Mapping[str, _File], reserve: Reserve = lambda size: None) -> Course:
    def read(names: list[str], before: list[str]) -> dict[str, bytes]:
        size = sum(files[name].size for name in names + before)
        check_size(size, len(names + before))
        reserve(size)
        return {name: files[name].read() for name in sorted(names)}

    texts = read(list(filter(_is_text, files)), [])
    named = set(tables_named(texts))
    offered = [
        name
        for name in files.keys() - texts.keys()
        if (name.lower().endswith(TABLES) or name.lower() in named) and not name.startswith(HIDDEN)
    ]
    if not texts and not offered:
        raise DataError(_("It holds no lesson files, whose names end in .toml."))
    return parse_course(texts, [Upload(*each) for each in read(offered, [*texts]).items()])
