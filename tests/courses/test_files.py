"""Courses that are written by hand, with the slips that people make."""

import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundarylab.errors import DataError
from boundarylab.lessons import BUILT_IN, editing
from boundarylab.lessons.folders import read_course, unzip_course, zip_course, zip_files
from boundarylab.lessons.parsing import parse_course
from boundarylab.views.course import Course, Lesson
from boundarylab.visit.inspection import inspect
from boundarylab.visit.stages import in_place
from boundarylab.visit.visit import Visit, new_work
from tests.driver import Visitor, address, headline, words


def mistakes(course):
    visit = Visit(new_work(course=course))
    found = [each for name in course.lessons for each in inspect(name, visit, in_place).mistakes]
    return [str(each) for each in (*course.mistakes, *found)]


def test_the_built_in_course_has_no_mistake():
    assert mistakes(BUILT_IN) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"Depth"', "“Depth”", "key title: This is not valid TOML"),
        ("predict =", "question =", "key question: There is no such key"),
        ('"It overfits."', '""', "key explanation: It is missing"),
        ('"Depth"', "7", "key title: It must be a text"),
        ('"tree"', '"trees"', "key page: It must be one of: logistic"),
        ("Churn.csv", "../secret.csv", "key table: There is no file “../secret.csv”"),
        ('["depth"]', "[[1]]", "key controls: It must be a list"),
        ('["depth"]', '["deep"]', "key controls: There is no control deep"),
        ('["depth"]', '["noise"]', "key controls: There is no control noise"),
        ("controls", 'panels = ["mop"]\ncontrols', "key panels: There is no panel mop"),
        ("depth=2", "dept=2", "key link: This page has no setting dept"),
        ("depth=2", "depth=-4", "key link: The link says depth=-4, but depth takes"),
        ("controls", "values.depth = [0.5]\ncontrols", "key values: depth takes a whole number"),
        ("controls", "values.seed = [1]\ncontrols", "key values: seed is not among"),
    ],
)
def test_a_mistake_names_its_file_key_and_cause_and_spoils_no_other(
    write_course, old, new, expected
):
    course = read_course(write_course(bad=(old, new)))
    [found] = mistakes(course)
    assert found.startswith(f"bad.toml, {expected}")
    assert "test accuracy" in headline(Visitor("/?lesson=good", course))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("title", "\ufeffTitle"),
        ("\n", "\r\n"),
        ('"tree"', '"/Tree"'),
        ("Churn.csv", "churn.CSV"),
        ('["depth"]', '"Depth"'),
        ("depth=2", "http://localhost:8501/tree?data=upload&fingerprint=0123abcd&depth=2"),
    ],
)
def test_a_lesson_as_people_type_it_equals_a_clean_one(write_course, old, new):
    course = read_course(write_course(typed=(old, new)))
    clean, typed = (Visitor(f"/?lesson={name}", course) for name in ("good", "typed"))
    assert mistakes(course) == []
    assert address(typed) == address(clean) | {"lesson": "typed"}
    assert len(typed.screen.lesson_controls) == 1


def test_lessons_stand_in_the_order_of_their_numbers(write_course):
    same = ("", "")
    course = read_course(write_course(**{"10-ten": same, "2 Two": same, "last": same}))
    assert [*course.lessons] == ["good", "two", "ten", "last"]


def test_only_tables_are_read_from_the_folder(write_course, tmp_path):
    folder = write_course()
    (tmp_path / "secret.csv").write_text("a,b\n1,2\n")
    (folder / "linked.csv").symlink_to(tmp_path / "secret.csv")
    for name in ("answers.txt", ".hidden.csv", "~$open.xlsx", "more.csv"):
        (folder / name).write_text("a,b\n1,2\n")
    course = read_course(folder)
    assert {*course.tables} == {"churn.csv", "more.csv"}
    for code in ("../secret.csv", "answers.txt", str(tmp_path / "secret.csv")):
        assert address(Visitor(f"/tree?data={code}", course))["data"] == "overlap"


def test_a_courses_table_gives_what_the_same_upload_does(write_course):
    course = read_course(write_course())
    table = course.tables["churn.csv"].data
    for page in ("", "tree", "threshold", "normalization"):
        served = Visitor(f"/{page}?data=churn.csv&view=takeaway", course)
        assert headline(served) == headline(Visitor(f"/{page}?data=upload").upload(table))
        assert not served.visit.work.has_own_data and "The link says" not in words(served)
        assert b"Churn.csv" in served.download("Report (HTML)").encode()


def test_a_zip_of_the_folder_is_the_same_course(write_course):
    files = {f"My course/{each.name}": each.read_bytes() for each in write_course().iterdir()}
    course = unzip_course(zip_files(files | {"__MACOSX/My course/._1-good.toml": b"\0"}))
    assert course.lessons == read_course(write_course()).lessons and not course.mistakes


def test_what_is_no_course_is_refused(tmp_path):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.toml", bytes(201 * 2**20))
    for data, reason in (
        (b"a,b", "not a zip"),
        (zip_files({}), "no lesson"),
        (bomb.getvalue(), "200 MB"),
    ):
        with pytest.raises(DataError, match=reason):
            unzip_course(data)
    with pytest.raises(DataError, match="No such file"):
        read_course(tmp_path / "absent")


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\r")).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(TEXT, TEXT, st.binary())
def test_any_text_survives_the_zip_and_any_bytes_are_only_a_mistake(title, text, junk):
    lesson = Lesson("a", "01-a.toml", title, "tree", text, text, text, values={"depth": ["1"]})
    begun = parse_course({"junk.toml": junk}, [])
    course = unzip_course(
        zip_course(editing.with_title(editing.with_lesson(begun, lesson, {}), text))
    )
    assert (course.title, [*course.lessons.values()]) == (text, [lesson])
    assert course.texts["junk.toml"] == junk and len(course.mistakes) == 1


def test_lessons_move_and_take_their_table_with_them(write_course):
    course = editing.moved_up(read_course(write_course(other=("", ""))), "other")
    assert [*course.lessons] == ["other", "good"]
    course = editing.without_lesson(course, "good")
    assert [*course.tables] == ["churn.csv"]
    assert editing.without_lesson(course, "other").tables == Course().tables


def test_a_course_of_the_first_version_opens_whole():
    course = read_course(Path(__file__).with_name("version_1.zip"))
    assert (course.title, len(course.lessons), mistakes(course)) == ("Version 1", 2, [])
    assert course.lessons["second"].values == {"depth": ["1", "3"]}
    assert "from the test file" in words(Visitor("/tree?data=a.csv&test_table=b.csv", course))
