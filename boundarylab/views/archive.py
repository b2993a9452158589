"""Reads visitors' zip files: into memory, so a name is never a path, and within a limit."""

import zipfile
import zlib

# What zipfile raises for a file that is not what it should be.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError)


def unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Never more than the entry's stated size, which the caller has checked."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("only these are unpacked a bounded amount at a time")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)
