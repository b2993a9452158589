"""Every text that a visitor reads is a whole message with named places, ready to translate."""

import ast
import re
from dataclasses import replace
from gettext import NullTranslations
from html import unescape
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

from boundarylab.datasets.builtin import SAMPLES
from boundarylab.lessons import BUILT_IN, LESSONS
from boundarylab.locale import translating
from boundarylab.paths import HOME, PACKAGE
from boundarylab.publishing.site import published
from boundarylab.topics import PAGES
from boundarylab.views import blocks as b
from boundarylab.visit.stages import in_place
from boundarylab.visit.visit import Visit, new_work
from tests.catalogues import template
from tests.driver import open_page

SOURCES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
# Symbols and names that are the same in every language.
UNTRANSLATED = re.compile(r"\b(log|ln|min|max|IQR|Gini|ROC|AUC|CART|[TF][PN])(?![a-z])")


def places(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name is not None}


def test_babel_finds_the_messages_and_all_their_places_are_named():
    found = [message for _, _, message, _, _ in extract_from_dir(PACKAGE)]
    messages = [each for m in found for each in (m if isinstance(m, tuple) else [m]) if each]
    assert len(messages) > 500
    assert [each for each in messages if not all(map(str.isidentifier, places(each)))] == []
    assert [each for each in messages if each != each.strip()] == []


def test_no_message_is_computed_and_each_is_given_its_places():
    faults = []
    for path, tree in SOURCES.items():
        for node in ast.walk(tree):
            match node:
                case ast.Call(
                    ast.Name("_" | "N_" | "ngettext"), [ast.JoinedStr() | ast.BinOp(), *_]
                ):
                    faults.append((path.name, node.lineno))
                case ast.FormattedValue(value) if re.search(r"\b_\(['\"]", ast.unparse(value)):
                    faults.append((path.name, node.lineno))  # Babel does not look in an f-string
                case ast.Call(ast.Name("_"), [ast.Constant(message)], [_, *_] as keywords):
                    given = {each.arg for each in keywords}
                    if None not in given and given != places(message):
                        faults.append((path.name, node.lineno))
    assert faults == []


def test_no_variable_hides_the_message_function():
    for path, tree in SOURCES.items():
        nodes = list(ast.walk(tree))
        if any(isinstance(node, ast.alias) and node.name == "_" for node in nodes):
            markers = {node.target for node in nodes if isinstance(node, ast.AnnAssign)}
            stored = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
            assert [n.lineno for n in stored if n.id == "_" and n not in markers] == [], path


class Blanked(NullTranslations):
    """A language without letters, so that any word left over has bypassed the catalogue."""

    def gettext(self, message):
        # A text that was never marked is in no catalogue, even if it is given to `_`.
        return self.blanked(message) if message in template() else message

    def blanked(self, message):
        return re.sub(r"\{\w+\}|[A-Za-z]", lambda m: m[0] if len(m[0]) > 1 else "·", message)

    def ngettext(self, one, many, count):
        return self.blanked(many) if one in template() else many


def shown_texts(app):
    for block in app.blocks:
        match block:
            case b.Paragraph(text) | b.Heading(text) | b.Button(text) | b.Download(text):
                yield text
            case b.PageLink(text) | b.FileInput(text) | b.Expander(text):
                yield text
            case b.Title(text, subtitle):
                yield from (text, subtitle)
            case b.Control(setting, title=title):
                yield from (title, *getattr(setting, "names", {}).values())
            case b.TextTable(header, rows):
                yield from [block.caption, *header, *(cell for row in rows for cell in row)]
    for scene in app.scenes:
        yield str([scene[key] for key in ("axis", "labels", "caption")])
        yield str([list(score.values()) for score in scene["scores"]])
        for panel in scene["panels"]:
            yield str([panel.get(key, "") for key in ("title", "note", "alt", "rows")])
            yield str([key["label"] for key in panel["legend"]])
            yield str([mark.get("text", "") for mark in panel.get("marks", ())])
            yield str(
                re.findall(r'"(?:tick|hover)?text": ("[^"]*"|\[[^]]*\])', panel.get("figure", ""))
            )


TABLE = "甲,乙,丙,类别\n" + "".join(
    f"{i * 7 % 23},{'' if i % 9 == 0 else i * 5 % 17},{'东南西'[i % 3]},"
    f"{'是否'[i * 7 % 23 + i % 5 > 13]}\n"
    for i in range(60)
)


def english(texts):
    """The words in `texts`, but for the names of an encoding and of the product."""
    text = UNTRANSLATED.sub("", " ".join(texts).replace("\\", " "))
    return set(re.findall(r"[A-Za-z]{3,}", text)) - {"utf", "Boundary", "Lab"}


def visible(html):
    """A document's text, and that of its attributes which are read out."""
    html = re.sub(r"<(script|style|code)\b.*?</\1>", " ", html, flags=re.S)
    labels = re.findall(r'\b(?:title|alt|aria-label|placeholder)="([^"]*)"', html)
    return [*labels, unescape(re.sub(r"<[^>]*>", " ", html))]


@pytest.fixture
def blanked():
    with translating(Blanked()):
        yield


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if page.dataset])
def test_no_word_in_a_tab_or_a_report_bypasses_the_catalogue(page, blanked):
    app, texts = open_page(page, "data=upload&trees=10").upload(TABLE, "表"), []
    for tab in app.control("view").setting.options:
        texts += shown_texts(app.set("view", tab))
        for report in (each for each in app.all(b.Download) if each.file_name.endswith(".html")):
            texts += [re.sub(r"/\w*\?\S+", "", each) for each in visible(report.build())]
    assert english(texts) == {"English"}  # on the switch


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if not page.dataset])
def test_no_word_on_a_page_without_data_bypasses_the_catalogue(page, blanked):
    assert english(shown_texts(open_page(page))) == {"English"}


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=lambda each: each.name)
def test_no_word_in_a_lesson_bypasses_the_catalogue(lesson, blanked):
    sample = SAMPLES.get(lesson.settings.get("data"))
    own = (HOME / "sample_data" / sample.file).read_text(encoding="utf-8") if sample else ""
    texts = [*lesson.wording, *shown_texts(open_page(lesson.page, f"lesson={lesson.name}"))]
    assert [word for word in english(texts) if word not in own] == []


def test_no_word_in_a_published_course_bypasses_the_catalogue(blanked):
    course = replace(BUILT_IN, lessons={"rate": replace(LESSONS["rate"], controls=[])})
    files = published(course, Visit(new_work(course=course)), in_place, lambda share, title: None)
    pages = [content.decode() for name, content in files.items() if name.endswith(".html")]
    assert len(pages) == 3
    assert english(text for page in pages for text in visible(page)) == set()
