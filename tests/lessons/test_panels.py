"""A lesson shows the panels that it names, and they fill the stage."""

import zlib
from itertools import product

import pytest

from boundarylab.figures.scene import Scene, TablePanel, only
from boundarylab.lessons import LESSONS
from boundarylab.visit.inspection import inspect
from boundarylab.visit.stages import in_place
from tests.driver import open_page, scenes


@pytest.mark.parametrize(
    "lesson", [each for each in LESSONS.values() if each.panels], ids=lambda each: each.name
)
def test_a_lesson_shows_exactly_the_panels_that_it_names(lesson):
    scene = scenes(open_page(lesson.page, f"lesson={lesson.name}"))[0]
    assert {panel["name"] for panel in scene["panels"]} == set(lesson.panels)


def test_any_choice_of_panels_fills_two_rows_of_twelve():
    sizes = zip("abcdef", (3, 6, 3, 3, 3, 3), (2, 1, 1, 1, 1, 1), strict=True)
    scene = Scene(
        [TablePanel("", [], name=name, span=span, tall=tall) for name, span, tall in sizes]
    )
    for wanted in product((0, 1), repeat=6):
        names = {name for name, is_wanted in zip("abcdef", wanted, strict=True) if is_wanted}
        panels = only(scene, names).panels
        assert {panel.name for panel in panels} == (names or set("abcdef"))
        assert sum(panel.span * panel.tall for panel in panels) == 24


def test_a_lesson_whose_tab_has_only_text_has_the_pages_picture_on_its_card():
    visit = open_page().visit
    assert b'"name":"map"' in zlib.decompress(inspect("update", visit, in_place).picture)
