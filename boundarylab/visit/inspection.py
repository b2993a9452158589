"""Opens a lesson as a student would, for its small picture and the mistakes that only then show."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode
from weakref import WeakKeyDictionary

from boundarylab.figures.packing import pack_scene, packet
from boundarylab.figures.scene import Scene, only
from boundarylab.figures.thumbnail import thumbnail
from boundarylab.locale import N_, _, catalogue
from boundarylab.topics import PAGES, SHARED_SETTINGS
from boundarylab.views.blocks import Control, Paragraph, Picture
from boundarylab.views.course import Course, Lesson, Mistake
from boundarylab.views.settings import Choice, Switch
from boundarylab.views.work import TEST_READING

from .screen import Screen
from .stages import Start, finished
from .visit import Visit


class Inspection(NamedTuple):
    picture: bytes
    frame: int
    mistakes: list[Mistake]

    def card(self, lesson: str, scale: float = 1) -> bytes:
        """For web/thumbnail.js."""
        head = {"lesson": lesson, "frame": self.frame, "done": _("Done"), "scale": scale}
        return packet(head, self.picture)


_KEPT: WeakKeyDictionary[Course, dict[object, Inspection]] = WeakKeyDictionary()


def unfocused(lesson: Lesson) -> Lesson:
    """With all the controls and panels that it could have."""
    settings = (*PAGES[lesson.page].settings, *SHARED_SETTINGS)
    names = [*(each.name for each in settings), *lesson.controls]  # some are named by the data
    return replace(lesson, controls=[*dict.fromkeys(names)], panels=[])


def inspect(name: str, visit: Visit, start: Start) -> Inspection:
    """Kept for as long as the lesson's course is."""
    course = visit.course_of(name)
    kept, key = _KEPT.setdefault(course, {}), (name, catalogue())
    if key not in kept:
        lesson = course.lessons[name]
        other = visit.beside(unfocused(lesson), course)
        screen = finished(other, start)
        scene, frame = Scene([]), 0
        if picture := _picture(screen) or _main_picture(lesson, course, visit, start):
            scene, frame = thumbnail(only(picture.scene, lesson.panels)), picture.frame
        mistakes = [*_in_state(lesson, screen), *_in_controls(lesson, screen, other, start)]
        kept[key] = Inspection(pack_scene(scene), frame, mistakes)
    return kept[key]


def _picture(screen: Screen) -> Picture | None:
    return next((each for each in screen.shown if isinstance(each, Picture)), None)


def _main_picture(lesson: Lesson, course: Course, visit: Visit, start: Start) -> Picture | None:
    """It stands for a lesson whose tab has only text."""
    link = urlencode({name: text for name, text in lesson.settings.items() if name != "view"})
    return _picture(finished(visit.beside(replace(unfocused(lesson), link=link), course), start))


def _in_state(lesson: Lesson, screen: Screen) -> Iterator[Mistake]:
    known = {*unfocused(lesson).controls, *(each.name for each in TEST_READING.settings), "lang"}
    for name in sorted(lesson.settings.keys() - known):
        yield Mistake(lesson.file, "link", N_("This page has no setting {name}."), {"name": name})
    errors = [b.text for b in screen.shown if isinstance(b, Paragraph) and b.tone == "error"]
    for key, reasons in (("link", screen.notices), ("table" if lesson.table else "link", errors)):
        yield from (Mistake(lesson.file, key, "{reason}", {"reason": each}) for each in reasons)
    pictures = (each for each in screen.shown if isinstance(each, Picture))
    panels = [panel.name.lower() for each in pictures for panel in each.scene.panels]
    cause = N_("There is no panel {name} here. There are: {known}.")
    for name in lesson.panels:
        if name not in panels and not errors:
            yield Mistake(lesson.file, "panels", cause, {"name": name, "known": ", ".join(panels)})


def _in_controls(lesson: Lesson, screen: Screen, visit: Visit, start: Start) -> Iterator[Mistake]:
    found = {each.setting.name: each for each in screen.lesson_controls}
    for control in [found[name] for name in lesson.controls if name in found]:
        # One control may bring up another.
        for value in _alternatives(control):
            if found.keys() >= {*lesson.controls}:
                break
            visit.work.set(control.setting, value)
            found |= {each.setting.name: each for each in finished(visit, start).lesson_controls}
    for name in lesson.controls:
        if name not in found:
            cause = N_("There is no control {name} here. There are: {known}.")
            yield Mistake(lesson.file, "controls", cause, {"name": name, "known": ", ".join(found)})
    for name, texts in lesson.values.items():
        if name not in lesson.controls:
            cause = N_("{name} is not among the lesson's controls.")
            yield Mistake(lesson.file, "values", cause, {"name": name})
        elif name in found and not all(map(found[name].setting.can_parse, texts)):
            places = {"name": name, "accepted": found[name].setting.accepts}
            yield Mistake(lesson.file, "values", N_("{name} takes {accepted}."), places)


def _alternatives(control: Control) -> list[object]:
    if isinstance(control.setting, Choice):
        return [*control.setting.options]
    return [not control.value] if isinstance(control.setting, Switch) else []
