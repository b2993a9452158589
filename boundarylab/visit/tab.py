"""The work as plain data, which the visitor's browser tab keeps and brings back to a new visit."""

import hmac
import re
from collections.abc import Mapping
from typing import Any

from boundarylab.datasets.drawing import Drawing
from boundarylab.lessons.parsing import parse_course
from boundarylab.locale.languages import language_of
from boundarylab.tables.upload import Upload
from boundarylab.topics import PAGES
from boundarylab.views.course import Course
from boundarylab.views.data_settings import DATA, UPLOAD
from boundarylab.views.store import checked_scopes, checked_texts
from boundarylab.views.work import Work

from .visit import Visit, new_work


def settings_state(work: Work) -> dict[str, Any]:
    """The part of the state that a slider or a player can change."""
    return {"texts": work.store.copy().texts, "linked": list(work.store.linked)}


def tab_state(visit: Visit) -> dict[str, Any]:
    """Files are only named here, since the tab fetches each just once."""
    work = visit.work
    files = [
        {"slot": name, "waiting": upload is slot.waiting, "name": upload.name}
        | {"id": file_id(upload, work), "fingerprint": upload.fingerprint}
        for name, slot in work.slots.items()
        for upload in (slot.in_use, slot.waiting)
        if upload
    ]
    courses = {"draft": work.draft, "preview": work.preview}
    files += [
        {"course": name, "name": table.name, "id": file_id(table, work)}
        for name, course in courses.items()
        for table in course.tables.values()
    ]
    # Latin-1 gives back any bytes, even those of a faulty file.
    texts = {
        name: {file: text.decode("latin-1") for file, text in course.texts.items()}
        for name, course in courses.items()
    }
    return {
        "key": work.key,
        "page": work.store.page,
        "lesson": visit.lesson.name if visit.lesson else "",
        "settings": settings_state(work),
        "files": files,
        "drawing": work.drawing.plain if work.drawing else None,
        "edition": work.edition,
        "file_settings": work.file_settings,
        "column_settings": work.column_settings,
        "shape": work.shape,
        "before_lesson": work.before_lesson,
        "language": work.language,
        "courses": texts,
    }


def file_id(upload: Upload, work: Work) -> str:
    """Other tabs can see it, so it says nothing about the file without the key."""
    return hmac.new(work.key.encode(), upload.digest, "sha256").hexdigest()


def resume(visit: Visit, state: Any, files: Mapping[str, bytes], is_link: bool) -> None:
    """Take up the tab's work, then follow the address that the visit began with.

    `is_link` tells a link that was typed or pasted from a reload, Back or Forward. A state that
    `tab_state` could not have given raises ValueError, TypeError or KeyError, and changes nothing.
    """
    visit.take_up(_work_from(state, files), str(state["lesson"]))
    (visit.go_to if is_link else visit.move_to)(*visit.link)


def _work_from(state: Any, files: Mapping[str, bytes]) -> Work:
    if not re.fullmatch("[0-9a-f]{64}", state["key"]):
        raise ValueError("not a key")
    work = new_work(PAGES[state["page"]].name)
    work.key, work.edition, work.shape = state["key"], int(state["edition"]), str(state["shape"])
    work.store.texts = checked_scopes(state["settings"]["texts"])
    work.store.linked = set(map(str, state["settings"]["linked"]))
    work.file_settings = checked_texts(state["file_settings"])
    work.column_settings = checked_scopes(state["column_settings"])
    work.before_lesson = checked_scopes(state["before_lesson"])
    work.drawing = None if state["drawing"] is None else Drawing.from_plain(state["drawing"])
    work.language = language_of(str(state.get("language", "")))
    work.draft, work.preview = (_course_from(state, name, files) for name in ("draft", "preview"))
    for each in (each for each in state["files"] if "slot" in each):
        slot = work.slots[each["slot"]]
        upload = Upload(str(each["name"]), files[each["id"]]) if each["id"] in files else None
        if each["waiting"]:
            slot.waiting = upload
        elif upload:
            slot.in_use = upload
        elif work.store.get(DATA) == UPLOAD:  # the browser could not hold it, so wait for it
            work.store.write(slot.overrides.fingerprint, str(each["fingerprint"]))
    return work


def _course_from(state: Any, name: str, files: Mapping[str, bytes]) -> Course:
    texts = checked_scopes(state.get("courses", {})).get(name, {})
    held = (each for each in state["files"] if "course" in each and each["id"] in files)
    tables = [
        Upload(str(each["name"]), files[each["id"]]) for each in held if each["course"] == name
    ]
    return parse_course({file: text.encode("latin-1") for file, text in texts.items()}, tables)
