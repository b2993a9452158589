"""Changes to a course. Each writes the files anew, so what is shown is what would be saved."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

import tomli_w

from boundarylab.tables.upload import Upload
from boundarylab.views.course import Course, Lesson

from .folders import check_size
from .parsing import CONTENTS, KEYS, VERSION, parse_course


def with_lesson(course: Course, lesson: Lesson, tables: Mapping[str, Upload]) -> Course:
    """In the place of the lesson with its name, or else last. It brings its tables along."""
    lessons = {**course.lessons, lesson.name: lesson}
    own = {file.lower(): tables[file.lower()] for file in (lesson.table, lesson.test_table) if file}
    return _rewritten(course, [*lessons.values()], {**course.tables, **own}.values())


def without_lesson(course: Course, name: str) -> Course:
    """Its tables go too, unless another lesson uses them."""
    kept = [each for each in course.lessons.values() if each.name != name]
    unused = tables_of([course.lessons[name]]) - tables_of(kept)
    return _rewritten(course, kept, [course.tables[file] for file in course.tables.keys() - unused])


def moved_up(course: Course, name: str) -> Course:
    lessons, place = [*course.lessons.values()], [*course.lessons].index(name)
    lessons.insert(max(place - 1, 0), lessons.pop(place))
    return _rewritten(course, lessons, course.tables.values())


def with_title(course: Course, title: str) -> Course:
    return renumbered(replace(course, title=title))


def renumbered(course: Course) -> Course:
    return _rewritten(course, [*course.lessons.values()], course.tables.values())


def tables_of(lessons: Iterable[Lesson]) -> set[str]:
    """Their keys in `Course.tables`."""
    named = (each.settings.get(name, "") for each in lessons for name in ("data", "test_table"))
    return set(filter(None, named))


def free_name(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, or else with a number before its extension."""
    path = PurePosixPath(wanted)
    names = (f"{path.stem}-{k}{path.suffix}" if k > 1 else wanted for k in count(1))
    return next(name for name in names if name.lower() not in taken)


def table_name(file: str) -> str:
    """One that any system can store, and that is neither a lesson file's nor a dataset's code."""
    name = re.sub(r"[^\w.-]+", "-", file).strip(".-")[-80:]
    return name if PurePosixPath(name).suffix.lower() not in ("", ".toml") else f"{name}-table.txt"


def _rewritten(course: Course, lessons: Sequence[Lesson], tables: Collection[Upload]) -> Course:
    texts = {each.file: course.texts[each.file] for each in course.mistakes}
    texts[CONTENTS] = tomli_w.dumps({"version": VERSION, "title": course.title}).encode()
    for place, lesson in enumerate(lessons, start=1):
        keys = {key: value for key in KEYS if (value := getattr(lesson, key))}
        file = free_name(f"{place:02}-{lesson.name}.toml", texts)
        texts[file] = tomli_w.dumps(keys, multiline_strings=True).encode()
    check_size(sum(len(each.data) for each in tables), len(texts) + len(tables))
    return parse_course(texts, tables)
