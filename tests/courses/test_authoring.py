"""A lesson shows what the lecturer saw when they saved it, on any data."""

from dataclasses import replace

import pytest

from benchmarks.uploads import messy_csv
from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.drawing import Drawing
from boundarylab.lessons.folders import unzip_course, zip_course
from boundarylab.topics import PAGES
from boundarylab.views.blocks import Picture
from boundarylab.views.markup import html_of
from boundarylab.visit import authoring
from boundarylab.visit.stages import in_place
from boundarylab.visit.tab import file_id, resume, tab_state
from boundarylab.visit.visit import Visit
from tests.driver import Visitor, address, headline


def written(app, title="Mine", is_tab=False):
    sketch = authoring.sketch_of_page(app.visit, in_place)
    sketch = sketch if is_tab else sketch.without_tab()
    words = {"title": title, "predict": "p", "attempt": "a", "explanation": "e"}
    return replace(sketch, lesson=replace(sketch.lesson, **words))


def as_student(app, name="mine"):
    return Visitor(f"/?lesson={name}", unzip_course(zip_course(app.visit.work.draft)))


def uploaded():
    return Visitor("/tree?data=upload&depth=2&seed=4").upload(messy_csv(90), "my table?.csv")


def with_test_file():
    return uploaded().upload(messy_csv(40), "my table?.csv", "sidebar-test")


def drawn():
    app = Visitor("/tree?data=drawn")
    app.visit.work.drawing = Drawing.of(GENERATED["three"].dataset(60, 0.3, 0))
    return app.show()


@pytest.mark.parametrize("make", [uploaded, with_test_file, drawn, lambda: Visitor("/?data=iris")])
def test_a_student_sees_the_lecturers_picture(make):
    app = make()
    seen, link = headline(app), address(app)
    authoring.preview(sketch := written(app), app.visit)
    assert headline(app.show()) == seen and not app.visit.work.draft.lessons
    authoring.add(sketch, app.visit)
    assert address(app.show()) == link  # back where the lecturer was
    assert headline(as_student(app)) == seen


def test_two_tables_of_one_name_and_two_lessons_of_one_title_stay_apart():
    app, seen = uploaded(), []
    for rows in (50, 70):
        seen.append(headline(app.upload(messy_csv(rows), "my table?.csv")))
        authoring.add(written(app), app.visit)
    assert [headline(as_student(app, name)) for name in ("mine", "mine-2")] == seen


def test_the_tab_brings_back_the_course():
    app, visit = uploaded(), Visit()
    authoring.add(written(app), app.visit)
    work = app.visit.work
    files = {file_id(each, work): each.data for each in work.uploads}
    resume(visit, tab_state(app.visit), files, False)
    assert visit.work.draft.lessons == work.draft.lessons
    assert visit.work.draft.tables.keys() == work.draft.tables.keys() and visit.work.has_own_data


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if page.dataset])
def test_every_tab_makes_a_lesson_whose_words_do_not_follow_its_playhead(page):
    """A published copy computes its words once for each state of the controls."""
    for tab in Visitor(f"/{page}").control("view").setting.options:
        app = Visitor(f"/{page}?view={tab}&rows=50&trees=10")
        sketch = written(app, is_tab=tab != app.control("view").setting.default)
        assert "" not in sketch.offer(app.visit, in_place).panels
        authoring.preview(sketch, app.visit)

        def shown(app=app):
            return [b.digest if isinstance(b, Picture) else html_of(b) for b in app.show().main]

        before = shown()
        for place in range(len(app.all(Picture))):
            app.rest(1, place)
        assert shown() == before, tab
