"""A published course's files. web/published/ holds the other end."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from typing import Any

from boundarylab.datasets.builtin import SAMPLES
from boundarylab.errors import DataError
from boundarylab.figures.offline import import_map
from boundarylab.figures.web_files import modules, plotly_script, web_file
from boundarylab.lessons.editing import tables_of
from boundarylab.limits import MAX_PUBLISHED_MEGABYTES
from boundarylab.locale import _
from boundarylab.locale.formats import joined, quoted
from boundarylab.views.blocks import Paragraph, Picture, is_slider, notes
from boundarylab.views.course import Course
from boundarylab.views.data_settings import DATA, PANEL
from boundarylab.views.markup import html_of
from boundarylab.views.settings import Switch
from boundarylab.views.sliders import slider_spec
from boundarylab.visit.inspection import inspect
from boundarylab.visit.screen import Screen
from boundarylab.visit.stages import Start, finished
from boundarylab.visit.visit import Visit

from . import exercises, pages
from .states import Move, count_states, reachable

VARIANTS = 30  # of each kind of exercise
STYLES = ("offline.css", "text.css", "controls.css", "exercise.css", "published/course.css")


def disclosure(course: Course) -> str:
    """Whose rows anyone with the files could read."""
    codes = tables_of(course.lessons.values())
    for lesson in course.lessons.values():
        if DATA.name in lesson.controls:
            codes |= {
                each.lower() for each in lesson.values.get(DATA.name, [*course.tables, *SAMPLES])
            }
    names = [quoted(each.name) for code, each in course.tables.items() if code in codes]
    names += [quoted(_(each.label)) for code, each in SAMPLES.items() if code in codes]
    if not names:
        return _("No table's rows go into the files, as the lessons use generated points.")
    return _(
        "Rows of these tables go into the files, where anyone who has them can read them: "
        "{tables}.",
        tables=joined(names),
    )


def published(
    course: Course, visit: Visit, start: Start, progress: Callable[[float, str], None]
) -> dict[str, bytes]:
    """The files by their paths. `progress` is told the share done, and the lesson in hand."""
    if not course.lessons:
        raise DataError(_("The course has no lesson to publish."))
    for lesson in course.lessons.values():  # first, so that a refusal comes before the long work
        progress(0, lesson.wording.title)
        count_states(lesson, finished(visit.beside(lesson, course), start).lesson_controls)
    files, size = dict(_shared_files()), 0
    for place, lesson in enumerate(course.lessons.values(), start=1):
        states: list[dict[str, Any]] = []
        paths: dict[bytes, str] = {}  # states that look the same share a file
        for screen, moves in reachable(lesson, visit.beside(lesson, course), start):
            found = 1 + max((state for move in moves for state in move.leads_to), default=0)
            share = min((len(states) + 1) / found, 1)
            progress((place - 1 + share) / len(course.lessons), lesson.wording.title)
            # A page on a disk cannot fetch its neighbours, but it can run them as scripts.
            script = f"document.currentScript.parts = {json.dumps(_parts(screen))};"
            path = paths.setdefault(script.encode(), f"states/{place}-{len(paths)}.js")
            states.append({"path": path, "controls": [_control(each) for each in moves]})
            _check_size(size := size + len(script))
        files |= {path: script for script, path in paths.items()}
        data = {"name": lesson.name, "states": states}
        data |= {"panel": lesson.settings.get(PANEL.name, ""), "missing": _missing()}
        files[pages.file_of(lesson)] = pages.lesson_page(course, lesson, data).encode()
    cards = {name: _text(inspect(name, visit, start).card(name)) for name in course.lessons}
    files[pages.PRACTICE] = pages.practice_page(course, exercises.published(VARIANTS)).encode()
    return files | {pages.FRONT: pages.front_page(course, cards).encode()}


def _missing() -> str:
    return _(
        "This picture could not be loaded. If the course came as a zip, unpack all of it first."
    )


def _check_size(size: int) -> None:
    if size > MAX_PUBLISHED_MEGABYTES * 2**20:
        raise DataError(
            _(
                "The files would take more than {limit} MB. Narrow the lessons' controls, or "
                "publish the course in parts.",
                limit=MAX_PUBLISHED_MEGABYTES,
            )
        )


def _shared_files() -> Iterator[tuple[str, bytes]]:
    """Plotly is a script of its own, since as a `data:` address it would compress badly."""
    imports = import_map(modules() | {"plotly.js": "export default window.Plotly;"})
    yield "lab/plotly.js", plotly_script().encode()
    yield "lab/course.css", "".join(map(web_file, STYLES)).encode()
    loader = f"""const map = document.createElement("script");
map.type = "importmap";
map.textContent = {json.dumps(imports)};
document.head.append(map);
import("lab/published/start.js");
"""
    yield "lab/player.js", loader.encode()


def _parts(screen: Screen) -> list[Any]:
    """From top to bottom: HTML, or a picture."""
    parts: list[Any] = []
    panels = (panel for b in screen.shown if isinstance(b, Picture) for panel in b.scene.panels)
    has_handles = any(getattr(panel, "handles", ()) for panel in panels)
    instead = _("This copy has no handles to drag. Choose the weights from the lists instead.")
    above, below = Paragraph(instead * has_handles, "info"), [screen.origin.subject, screen.credit]
    for block in [above, *screen.shown, notes(below)]:
        if isinstance(block, Picture):
            cue = {"picture": block.name, "digest": block.digest, "frame": block.frame}
            cue |= {"story": block.story, "pinned": block.pinned, **screen.origin._asdict()}
            parts.append({"cue": cue, "sticky": block.is_sticky, "packed": _text(block.packed)})
        elif html := html_of(block):
            parts.append(html)
    return parts


def _control(move: Move) -> dict[str, Any]:
    control, setting, texts = move.control, move.control.setting, [*move.options]
    spec = slider_spec(control) if is_slider(control) else {"name": setting.name}
    kind = "slider" if is_slider(control) else "switch" if isinstance(setting, Switch) else "list"
    return spec | {
        "kind": kind,
        "label": control.title or _(setting.label),
        "help": _(setting.help),
        "texts": texts,
        "labels": [*move.options.values()],
        "at": texts.index(setting.spell(control.value)),
        "leadsTo": move.leads_to,
    }


def _text(data: bytes) -> str:
    return b64encode(data).decode()
