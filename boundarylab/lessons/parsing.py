"""From a course's files to its lessons. A faulty file gives a mistake, and spoils no other."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from boundarylab.limits import MAX_LESSON_BYTES
from boundarylab.locale import N_
from boundarylab.tables.upload import Upload
from boundarylab.topics import FIRST_PAGE, PAGES
from boundarylab.views.course import Course, Lesson, Mistake
from boundarylab.views.data_settings import DATA, TEST_FILE
from boundarylab.views.work import FINGERPRINTS

VERSION = 1
CONTENTS = "course.toml"
REQUIRED = ("title", "page", "predict", "attempt", "explanation")
TEXTS = (*REQUIRED, "link", "table", "test_table", "topic")
LISTS = ("controls", "panels")
KEYS = (*TEXTS, *LISTS, "values")
# A link that was made with an upload asks for that file, and a table takes its place.
FOR_UPLOADS = {each.name for each in (DATA, TEST_FILE, *FINGERPRINTS)}


class _FaultyError(Exception):
    def __init__(self, key: str, cause: str, **places: object) -> None:
        super().__init__(key, cause, places)


def parse_course(texts: Mapping[str, bytes], tables: Iterable[Upload]) -> Course:
    by_name = {each.name.lower(): each for each in tables}
    title, lessons, mistakes = "", dict[str, Lesson](), []
    for file in sorted(texts, key=_numbers_in_order):
        try:
            keys = _keys(texts[file])
            if file.lower() == CONTENTS:
                title = _title(keys)
            elif (lesson := _lesson(file, keys, by_name)).name in lessons:
                cause = N_("Its name is taken by {other}. Rename one of them.")
                raise _FaultyError("", cause, other=lessons[lesson.name].file)
            else:
                lessons[lesson.name] = lesson
        except _FaultyError as error:
            mistakes.append(Mistake(file, *error.args))
    return Course(title, lessons, by_name, texts, tuple(mistakes))


def tables_named(texts: Mapping[str, bytes]) -> Iterator[str]:
    """In lower case."""
    for text in texts.values():
        with suppress(_FaultyError):
            keys = _keys(text)
            yield from (str(keys.get(key)).strip().lower() for key in ("table", "test_table"))


def lesson_name(words: str) -> str:
    """As links spell it."""
    return "-".join(re.findall(r"\w+", words.lower()))


def _numbers_in_order(file: str) -> tuple[float, str]:
    """2 comes before 10, and a file without a number after both."""
    return float(number[0] if (number := re.match("[0-9]+", file)) else "inf"), file.lower()


def _keys(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_LESSON_BYTES:
        raise _FaultyError("", N_("It is larger than {limit} kB."), limit=MAX_LESSON_BYTES // 1000)
    try:
        return {key.lower(): each for key, each in tomllib.loads(data.decode("utf-8-sig")).items()}
    except UnicodeDecodeError:
        raise _FaultyError("", N_("It is not in UTF-8. Save it in that encoding.")) from None
    except (ValueError, RecursionError) as error:
        raise _FaultyError(
            _key_at(data, str(error)),
            N_("This is not valid TOML ({reason}). Texts go in straight double quotes."),
            reason=str(error),
        ) from None


def _key_at(data: bytes, reason: str) -> str:
    """The last key that begins on or before the line that tomllib's message names."""
    line = re.search(r"line (\d+)", reason)
    lines = data.decode("utf-8-sig").splitlines()[: int(line[1]) if line else None]
    return ["", *re.findall(r"^\s*(\w+)\s*[=:]", "\n".join(lines), re.MULTILINE)][-1]


def _title(keys: dict[str, Any]) -> str:
    if keys.get("version", VERSION) != VERSION:
        raise _FaultyError("version", N_("This release reads version {known}."), known=VERSION)
    _check_known(keys, ("title", "version"))
    return _text(keys, "title")


def _lesson(file: str, keys: dict[str, Any], tables: Mapping[str, Upload]) -> Lesson:
    _check_known(keys, KEYS)
    given: dict[str, Any] = {key: _text(keys, key) for key in TEXTS}
    if missing := next((key for key in REQUIRED if not given[key]), None):
        raise _FaultyError(missing, N_("It is missing or empty."))
    given |= {key: list(dict.fromkeys(map(str.lower, _list(keys, key)))) for key in LISTS}
    given["page"] = given["page"].strip("/").lower() or FIRST_PAGE
    if given["page"] not in (pages := [name for name, page in PAGES.items() if page.dataset]):
        raise _FaultyError("page", N_("It must be one of: {known}."), known=", ".join(pages))
    for key in ("table", "test_table"):
        if given[key] and given[key].lower() not in tables:
            raise _FaultyError(key, N_("There is no file “{name}” beside it."), name=given[key])
    parameters = parse_qsl(given["link"].rpartition("?")[2])  # a whole address may be pasted
    unwanted = FOR_UPLOADS if given["table"] else ()
    given["link"] = urlencode([each for each in parameters if each[0].lower() not in unwanted])
    if not isinstance(values := keys.get("values", {}), dict):
        raise _FaultyError("values", N_("It must look like this: values.depth = [1, 2, 4]"))
    given["values"] = {name.lower(): _list(values, name) for name in values}
    stem = file.rpartition(".")[0]
    name = lesson_name(re.sub(r"^[0-9]+[a-z]?[-_ .]", "", stem)) or lesson_name(stem) or "lesson"
    return Lesson(name, file, **given)


def _check_known(keys: Iterable[str], known: tuple[str, ...]) -> None:
    if unknown := next((key for key in keys if key not in known), None):
        cause = N_("There is no such key. The keys are: {known}.")
        raise _FaultyError(unknown, cause, known=", ".join(known))


def _text(keys: dict[str, Any], key: str) -> str:
    if not isinstance(text := keys.get(key, ""), str):
        raise _FaultyError(key, N_("It must be a text in double quotes."))
    return text.strip()


def _list(keys: dict[str, Any], key: str) -> list[str]:
    given = keys.get(key, [])
    items = given if isinstance(given, list) else [given]
    if not all(isinstance(each, str | int | float) for each in items):
        raise _FaultyError(key, N_('It must be a list, as in ["depth", "noise"].'))
    return [str(int(each) if isinstance(each, bool) else each).strip() for each in items]
