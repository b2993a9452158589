"""Making a lesson of the page as it is, previewing it, and adding it to the visitor's course."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from boundarylab.lessons import BUILT_IN
from boundarylab.lessons.editing import free_name, table_name, tables_of, with_lesson
from boundarylab.lessons.parsing import FOR_UPLOADS, lesson_name
from boundarylab.tables.upload import Upload
from boundarylab.views.blocks import Control, Picture, Tabs
from boundarylab.views.course import Course, Lesson
from boundarylab.views.data_settings import DATA, DRAWN, PRESENT, TEST_FILE, TEST_TABLE, UPLOAD
from boundarylab.views.files import as_file
from boundarylab.views.settings import Choice, Number, Pick, Slider, Switch
from boundarylab.views.work import Work

from .inspection import unfocused
from .stages import Start, finished
from .visit import LANGUAGE, Visit

LONGEST_NAME = 40


@dataclass(frozen=True)
class Offer:
    """What a lesson can choose from."""

    controls: dict[str, Control]
    panels: dict[str, str]  # their titles, by name


@dataclass(frozen=True)
class Sketch:
    """A lesson that is being written."""

    lesson: Lesson
    tables: dict[str, Upload]
    tab: str = ""  # the label of the open tab, if it could take the main picture's place
    prefers_tab: bool = False

    def without_tab(self) -> "Sketch":
        kept = {name: text for name, text in self.lesson.settings.items() if name != "view"}
        return replace(self, lesson=replace(self.lesson, link=urlencode(kept)))

    def offer(self, visit: Visit, start: Start) -> Offer:
        screen = finished(visit.beside(unfocused(self.lesson), Course(tables=self.tables)), start)
        pictures = [each for each in screen.shown if isinstance(each, Picture)]
        return Offer(
            {each.setting.name: each for each in screen.lesson_controls if _can_stand_alone(each)},
            {
                panel.name.lower(): title if isinstance(title := panel.title, str) else title[frame]
                for scene, frame in ((each.scene, each.frame) for each in pictures)
                for panel in scene.panels
            },
        )


def sketch_of_page(visit: Visit, start: Start) -> Sketch:
    screen, work = finished(visit, start), visit.work
    parameters = {k: v for k, v in screen.address.items() if k not in (PRESENT.name, LANGUAGE)}
    tables = dict[str, Upload]()
    table, test = (_add(file, tables, work) if file else "" for file in _files(parameters, work))
    unwanted = {*FOR_UPLOADS, TEST_TABLE.name} if table else ()
    link = urlencode({name: text for name, text in parameters.items() if name not in unwanted})
    lesson = Lesson("", "", "", visit.page.name, "", "", "", link, table=table, test_table=test)
    match next((each.control for each in screen.shown if isinstance(each, Tabs)), None):
        case Control(Choice() as tabs, code):
            return Sketch(lesson, tables, tabs.options[code], code != tabs.default)
    return Sketch(lesson, tables)


def sketch_of_lesson(name: str, visit: Visit) -> Sketch:
    course = visit.course_of(name)
    lesson = course.lessons[name]
    return Sketch(lesson, {k: course.tables[k] for k in course.tables.keys() & tables_of([lesson])})


def preview(sketch: Sketch, visit: Visit) -> None:
    lesson = _named(sketch.lesson, visit.work)
    visit.work.preview = with_lesson(Course(), lesson, sketch.tables)
    visit.begin_lesson(lesson.name, {})


def add(sketch: Sketch, visit: Visit) -> None:
    """Raises DataError if the course would be too large."""
    work = visit.work
    work.draft = with_lesson(work.draft, _named(sketch.lesson, work), sketch.tables)
    work.preview = Course()
    visit.return_to(visit.page.name)


def _named(lesson: Lesson, work: Work) -> Lesson:
    """A name stays when the title is edited, since links hold it."""
    taken = {*work.draft.lessons, *work.course.lessons, *BUILT_IN.lessons}
    wanted = lesson_name(lesson.title[:LONGEST_NAME]) or "lesson"
    return replace(lesson, name=lesson.name or free_name(wanted, taken))


def _files(parameters: dict[str, str], work: Work) -> tuple[Upload | None, Upload | None]:
    """The table and the test table that the page is showing."""
    if (code := parameters[DATA.name]) == UPLOAD:
        return work.table.in_use, work.test.in_use if work.store.get(TEST_FILE) else None
    if code == DRAWN and work.drawing:
        return as_file(work.drawing), None
    tables = work.course_tables
    return tables.get(code), tables.get(parameters.get(TEST_TABLE.name, ""))


def _add(file: Upload, tables: dict[str, Upload], work: Work) -> str:
    """Under its own name, unless another table has that."""
    known = work.course_tables | tables
    others = [name for name, each in known.items() if each.digest != file.digest]
    name = free_name(table_name(file.name), others)
    tables[name.lower()] = known.get(name.lower()) or Upload(name, file.data)
    return name


def _can_stand_alone(control: Control) -> bool:
    setting = control.setting
    is_plain = isinstance(setting, Choice | Number | Pick | Slider | Switch)
    return is_plain and not control.on_change and setting.name != DATA.name
