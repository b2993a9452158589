"""Each catalogue is complete, and a language changes the words and nothing else."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import boundarylab
from boundarylab.lessons import LESSONS
from boundarylab.locale import _, quantities
from boundarylab.locale.languages import CATALOGUES, language_of, speaking
from boundarylab.server.executors import heavy_executor
from boundarylab.server.runs import Run
from boundarylab.views import blocks as b
from boundarylab.visit.visit import Visit
from tests.catalogues import read, strings_of, template
from tests.driver import address, headline, open_page, words
from tests.test_messages import places

CHINESE = re.compile("[一-鿿]")
TABLE = "Tree,Depth,class\n" + "".join(
    f"{i * 7 % 23},{i * 5 % 17},{('healthy', 'ill')[i * 7 % 23 + i % 5 > 13]}\n" for i in range(60)
)


@pytest.mark.parametrize("code", CATALOGUES)
def test_a_catalogue_translates_every_message_and_no_other(code):
    messages = [each for each in read(code) if each.id]
    wanted = {each.id for each in template() if each.id}
    assert {each.id for each in messages} == wanted, "run: python -m tests.catalogues"
    assert [each.id for each in messages if each.fuzzy or not all(strings_of(each))] == []


@pytest.mark.parametrize("code", CATALOGUES)
def test_a_translation_has_the_places_of_its_message(code):
    def fits(message):
        english = message.id[-1] if message.pluralizable else message.id
        return all(places(each) == places(english) for each in strings_of(message))

    assert [each.id for each in read(code) if each.id and not fits(each)] == []


@pytest.mark.parametrize(
    ("tag", "code"), [("zh-CN", "zh"), ("ZH_hans", "zh"), ("en-GB", "en"), ("tlh", ""), ("", "")]
)
def test_a_browsers_tag_names_a_language(tag, code):
    assert language_of(tag) == code


def test_a_link_overrules_the_browser():
    visit = Visit(browser_language="zh")
    assert visit.language == "zh"
    visit.open("/tree?lang=en")
    assert visit.language == "en"


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=lambda each: each.name)
def test_a_lesson_gives_the_same_numbers_in_chinese(lesson):
    def figures(texts):
        return set(re.findall(r"\d[\d,]*\.\d+", " ".join(texts)))

    english = lesson.wording
    with speaking("zh"):
        assert figures(lesson.wording) == figures(english)


@pytest.mark.parametrize("data", ["habitat", "screening"])
@pytest.mark.parametrize("page", ["logistic", "threshold", "tree"])
def test_translated_names_of_generated_data_change_no_links_meaning(page, data):
    link = f"data={data}&rows=200&lang="
    english, chinese = open_page(page, link + "en"), open_page(page, link + "zh")
    assert address(chinese) == address(english) | {"lang": "zh"}
    scores = [[each["value"] for each in app.scenes[0]["scores"]] for app in (english, chinese)]
    assert scores[0] == scores[1]


def test_visitors_in_two_languages_share_a_server_and_no_text():
    def shown(code):
        visit = Visit()
        visit.open(f"/tree?data=habitat&lang={code}")
        with Run(visit) as run:
            blocks = [each for block in visit.show(run).blocks for each in block.walk()]
        return next(each.scene for each in blocks if isinstance(each, b.Picture))

    with ThreadPoolExecutor(4) as pool:
        scenes = list(pool.map(shown, ["en", "zh"] * 4))
    assert [bool(CHINESE.search(repr(scene))) for scene in scenes] == [False, True] * 4
    assert not any("sparrows" in repr(scene) for scene in scenes[1::2])
    assert _("Tree") == "Tree"


def test_a_worker_process_speaks_the_visitors_language():
    assert heavy_executor("zh").submit(quantities.trees, 3).result() == "3 棵树"
    assert heavy_executor("en").submit(quantities.trees, 3).result() == "3 trees"


def test_switching_keeps_the_file_the_settings_and_the_playhead():
    app = open_page("tree").upload(TABLE).set("depth", 3).rest(1)
    link, before = address(app), (headline(app), words(app))
    app.press("中文")
    assert address(app) == link | {"lang": "zh"}
    assert app.scenes[0]["frame"] == 1
    assert "第 1 次划分" in headline(app)
    # The file's names are also messages, yet stay as they are.
    assert {"Tree", "Depth", "class"} <= set(app.options("target"))
    assert [key["label"] for key in app.scenes[0]["panels"][0]["legend"][:2]] == ["healthy", "ill"]
    assert (headline(app.press("English")), words(app)) == before


def test_a_notebook_shows_a_link_in_its_language():
    page = boundarylab.view("/tree?lang=zh").html
    assert 'lang="zh-Hans"' in page
    assert "<title>决策树 · Boundary Lab" in page
