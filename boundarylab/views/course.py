"""A course as plain data: its lessons, its tables, and the mistakes found in its files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import parse_qsl

from boundarylab.locale import _
from boundarylab.tables.upload import Upload

from .data_settings import DATA, TEST_TABLE


class Wording(NamedTuple):
    title: str
    predict: str
    attempt: str
    explanation: str
    topic: str


@dataclass(frozen=True)
class Lesson:
    """docs/courses.md describes the fields, which but for the first two are a file's keys."""

    name: str  # stored in people's links, so it never changes
    file: str
    title: str
    page: str
    predict: str
    attempt: str
    explanation: str
    link: str = ""  # the prepared state, as a link's query
    controls: list[str] = field(default_factory=list)
    panels: list[str] = field(default_factory=list)
    table: str = ""
    test_table: str = ""
    topic: str = ""
    values: dict[str, list[str]] = field(default_factory=dict)
    is_built_in: bool = False  # only then is its text in the catalogue

    @property
    def settings(self) -> dict[str, str]:
        tables = {DATA.name: self.table, TEST_TABLE.name: self.test_table}
        given = {name.lower(): text for name, text in parse_qsl(self.link)}
        return given | {name: file.lower() for name, file in tables.items() if file}

    @property
    def view(self) -> str | None:
        """The tab that takes the main picture's place, if any."""
        return self.settings.get("view")

    @property
    def wording(self) -> Wording:
        texts = (getattr(self, key) for key in Wording._fields)
        return Wording(*(_(text) if text and self.is_built_in else text for text in texts))


class Mistake(NamedTuple):
    file: str
    key: str  # empty if it is about the whole file
    cause: str  # marked with N_, as a course is read once for all languages
    places: Mapping[str, object] = {}

    def __str__(self) -> str:
        cause = _(self.cause, **self.places)
        if self.key:
            return _("{file}, key {key}: {cause}", file=self.file, key=self.key, cause=cause)
        return _("{file}: {cause}", file=self.file, cause=cause)


@dataclass(frozen=True, eq=False)
class Course:
    title: str = ""
    lessons: Mapping[str, Lesson] = field(default_factory=dict)  # by name, in teaching order
    tables: Mapping[str, Upload] = field(default_factory=dict)  # by file name, in lower case
    texts: Mapping[str, bytes] = field(default_factory=dict)  # the TOML files, even faulty ones
    mistakes: tuple[Mistake, ...] = ()

    @property
    def topics(self) -> list[tuple[str, list[tuple[int, Lesson]]]]:
        """Each topic's heading and its numbered lessons."""
        groups: list[tuple[str, list[tuple[int, Lesson]]]] = []
        for place, lesson in enumerate(self.lessons.values(), start=1):
            if not groups or lesson.wording.topic not in ("", groups[-1][0]):
                groups.append((lesson.wording.topic, []))
            groups[-1][1].append((place, lesson))
        return groups
