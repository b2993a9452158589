"""The work as one file: a zip of its tables and `work.toml`. docs/saving.md gives the format."""

import io
import re
import tomllib
import zipfile
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import tomli_w

from boundarylab.datasets.drawing import Drawing
from boundarylab.errors import DataError
from boundarylab.limits import MAX_BYTES, MAX_MEGABYTES, MAX_SETTINGS_BYTES
from boundarylab.locale import _
from boundarylab.locale.formats import listed
from boundarylab.tables.upload import Upload
from boundarylab.topics import PAGES, SHARED_SETTINGS
from boundarylab.views.archive import DAMAGE, unpacked
from boundarylab.views.context import Context
from boundarylab.views.data import choose_data, usual_map
from boundarylab.views.data_settings import BY_COLUMN, DATA, MAP_X, MAP_Y, UPLOAD
from boundarylab.views.memory import Memory, Runner
from boundarylab.views.settings import Pick, Picks, Setting
from boundarylab.views.store import EVERY_PAGE, Texts, checked_scopes, checked_texts
from boundarylab.views.work import FINGERPRINTS, OF_THE_FILE, Work

from .visit import Visit, new_work

T = TypeVar("T")
VERSION = 1
CONTENTS = "work.toml"
BY_NAME = {each.name for each in BY_COLUMN}
SHARED = (*SHARED_SETTINGS, *FINGERPRINTS)
# What tomllib and our own checks raise for a file that is not what it should be.
MISTAKES = (ValueError, TypeError, KeyError)


def save(visit: Visit, runner: Runner) -> bytes:
    work, store = visit.work, visit.work.store.copy()
    uploads = {name: slot.in_use for name, slot in work.slots.items() if slot.in_use}
    members = {name: name + _suffix(upload.name) for name, upload in uploads.items()}
    contents: dict[str, Any] = {"version": VERSION, "page": store.page, **members}
    contents["names"] = {name: upload.name for name, upload in uploads.items()}
    if work.table.in_use:
        on_file = replace(work, store=store.copy())
        if store.get(DATA) == UPLOAD:
            store.swap(OF_THE_FILE, {})
        else:
            on_file.set(DATA, UPLOAD)
        ctx = _Naming(on_file, Memory(dict(visit.memory.results)), runner)
        choose_data(UPLOAD, usual_map, ctx)
        choices = on_file.store.texts_of(OF_THE_FILE)
        contents["choices"] = {name: choices[name] for name in choices if name not in ctx.names}
        contents["columns"] = ctx.names
    contents["settings"] = store.texts_of(SHARED)
    pages = {name: _own(name, store.texts.get(name, {})) for name in PAGES}
    contents["pages"] = {name: texts for name, texts in pages.items() if texts}
    if work.drawing:
        contents["drawing"] = work.drawing.plain
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(CONTENTS, tomli_w.dumps(contents))
        for name, upload in uploads.items():
            archive.writestr(members[name], upload.data)
    return zipped.getvalue()


def open_saved(visit: Visit, data: bytes, runner: Runner) -> None:
    """Raises DataError, and then nothing has changed."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            work, choices, columns = _read(archive, runner)
    except DataError:
        raise
    except (*DAMAGE, *MISTAKES):
        raise DataError(_("It is damaged, or was not saved by Boundary Lab.")) from None
    if work.table.in_use:
        work.file_settings = _by_position(work, choices, columns, runner)
        if work.store.get(DATA) == UPLOAD:
            work.store.swap(OF_THE_FILE, work.file_settings)
    work.key, work.edition = visit.work.key, visit.work.edition + 1
    work.language, work.draft = visit.work.language, visit.work.draft
    visit.take_up(work)


def _suffix(file_name: str) -> str:
    return found[0] if (found := re.search(r"\.[a-zA-Z0-9]{1,8}\Z", file_name)) else ".txt"


def _own(page: str, texts: Texts) -> Texts:
    """A link leaves all its parameters with its page, the shared ones too."""
    return {each.name: texts[each.name] for each in PAGES[page].settings if each.name in texts}


def _read(archive: zipfile.ZipFile, runner: Runner) -> tuple[Work, Texts, dict[str, Any]]:
    contents = tomllib.loads(_member(archive, CONTENTS, MAX_SETTINGS_BYTES).decode())
    if contents["version"] > VERSION:
        raise DataError(_("It was saved by a newer Boundary Lab. Update this one to open it."))
    work = new_work(PAGES[contents["page"]].name)
    work.store.texts = checked_scopes(contents.get("pages", {}))
    work.store.texts[EVERY_PAGE] = checked_texts(contents.get("settings", {}))
    names = checked_texts(contents.get("names", {}))
    for name, slot in work.slots.items():
        if member := contents.get(name):
            runner.reserve(work.file_bytes + min(archive.getinfo(member).file_size, MAX_BYTES))
            slot.in_use = Upload(names.get(name, member), _member(archive, member, MAX_BYTES))
    if "drawing" in contents:
        work.drawing = Drawing.from_plain(contents["drawing"])
    columns = dict(contents.get("columns", {}))
    for name, given in columns.items():
        columns[name] = list(map(str, given)) if isinstance(given, list) else [str(given)]
    return work, checked_texts(contents.get("choices", {})), columns


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > most:
        raise DataError(
            _(
                "It is too large once unpacked. A table may take {table} MB, and the settings "
                "{settings} MB.",
                table=MAX_MEGABYTES,
                settings=MAX_SETTINGS_BYTES // 2**20,
            )
        )
    return unpacked(archive, entry)


def _by_position(work: Work, choices: Texts, columns: dict[str, Any], runner: Runner) -> Texts:
    """The file's settings as links spell them. Finding the names reads the table."""
    on_file = replace(work, store=new_work().store)
    on_file.store.swap(OF_THE_FILE, choices)
    ctx = _Finding(on_file, Memory(), runner, names=columns)
    data = choose_data(UPLOAD, usual_map, ctx)
    if ctx.names:
        unused = _("Its table has no use for {names}.", names=listed(list(ctx.names)))
        raise DataError(data.error or unused)
    return on_file.store.texts_of(OF_THE_FILE)


@dataclass
class _Naming(Context):
    """Notes the names of the columns and the class that are chosen, even by a guess."""

    names: dict[str, str | list[str]] = field(default_factory=dict)

    def get(self, setting: Setting[T]) -> T:
        value: Any = super().get(setting)
        # Until it is chosen, each page picks its own map.
        is_open = setting.name in (MAP_X.name, MAP_Y.name) and not self.is_set(setting)
        if isinstance(setting, Pick | Picks) and setting.name in BY_NAME and not is_open:
            names = setting.names
            is_one = isinstance(setting, Pick)
            self.names[setting.name] = names[value] if is_one else [names[j] for j in value]
        return value


@dataclass
class _Finding(Context):
    """Makes each choice that `names` holds, as it comes up, and takes it out of `names`."""

    names: dict[str, list[str]] = field(default_factory=dict)

    def get(self, setting: Setting[T]) -> T:
        if isinstance(setting, Pick | Picks) and setting.name in self.names:
            positions = {name: j for j, name in setting.names.items()}
            wanted = self.names[setting.name]
            if missing := [name for name in wanted if name not in positions]:
                raise DataError(_("Its table does not have {names}.", names=listed(missing)))
            # One position is spelt like a list of one.
            text = ".".join(str(positions[name] + 1) for name in self.names.pop(setting.name))
            self.work.store.write(setting, text)
        return super().get(setting)
