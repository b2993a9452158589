"""Writes a published course, over nothing but the files of an earlier one."""

from collections.abc import Collection, Mapping
from pathlib import Path

from boundarylab.errors import DataError
from boundarylab.locale import _

LIST = "published-files.txt"
HEADING = "# Written by Boundary Lab. Publishing here again replaces these files, and no others."


def with_list(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The list comes first, so that even a folder that was left unfinished is known as ours."""
    return {LIST: "\n".join([HEADING, *files, ""]).encode(), **files}


def our_files(folder: Path) -> set[Path]:
    """Raises DataError unless the folder is new, empty or ours."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return set()
    lines = (
        (folder / LIST).read_text("utf-8", "replace").splitlines()
        if (folder / LIST).is_file()
        else []
    )
    if lines[:1] != [HEADING]:
        raise _in_the_way(folder)
    listed = {folder / name for name in (LIST, *lines[1:])}
    return listed & {each for each in folder.rglob("*") if each.is_file() and not each.is_symlink()}


def write(files: Mapping[str, bytes], folder: Path) -> None:
    files, ours = with_list(files), our_files(folder)
    _check_free([folder / name for name in files], ours)
    for path in ours:
        path.unlink()
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _check_free(paths: Collection[Path], ours: set[Path]) -> None:
    for path in paths:
        if path not in ours and (path.exists() or path.is_symlink()):
            raise _in_the_way(path)


def _in_the_way(path: Path) -> DataError:
    return DataError(
        _(
            "{path} exists and was not made by publishing, so nothing was written. Name a new or "
            "empty folder.",
            path=str(path),
        )
    )
