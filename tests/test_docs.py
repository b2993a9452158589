"""The manual's code runs, its links lead somewhere, and its tables match the app."""

import re
from textwrap import dedent
from urllib.parse import parse_qsl, urlsplit

import pytest

from boundarylab.lessons import LESSONS
from boundarylab.paths import HOME
from boundarylab.topics import FIRST_PAGE, PAGES, SHARED_SETTINGS
from tests.declared import LINKS_DOC, reference, settings_of
from tests.driver import address, open_page, words

DOCS = {
    path: path.read_text(encoding="utf-8")
    for path in [
        *sorted(HOME.glob("README*.md")),
        HOME / "CHANGELOG.md",
        *sorted(HOME.glob("docs/*.md")),
    ]
}
WITH_CODE = [path for path, text in DOCS.items() if "```python" in text]
LINKS = [link for text in DOCS.values() for link in re.findall(r"localhost:8501(/\S*\?\S+)", text)]
STORED_LINKS = (HOME / "tests" / "stored_links.txt").read_text(encoding="utf-8").split()


@pytest.mark.parametrize("path", WITH_CODE, ids=lambda path: path.name)
def test_code_in_the_docs_runs_and_prints_what_it_says(path, capsys, monkeypatch):
    monkeypatch.chdir(HOME)
    code = "\n".join(map(dedent, re.findall(r"```python\n(.*?) *```", DOCS[path], re.DOTALL)))
    exec(code, {})
    printed = capsys.readouterr().out.splitlines()
    assert [said for said in re.findall(r"# prints (.*)", code) if said not in printed] == []


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_between_docs_lead_to_files(path):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", DOCS[path])
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("link", [*LINKS, *STORED_LINKS], ids=lambda link: link[:40])
def test_documented_and_stored_links_open_whole(link):
    parts = urlsplit(link)
    app = open_page(parts.path.strip("/") or FIRST_PAGE, parts.query)
    assert "The link says" not in words(app)
    assert address(app).items() >= dict(parse_qsl(parts.query)).items()


def test_the_parameter_reference_is_current():
    assert DOCS[LINKS_DOC].endswith(reference()), "run: python -m tests.declared"


@pytest.mark.parametrize("page", PAGES)
def test_no_two_settings_on_a_page_share_a_name(page):
    names = ["lesson", *(each.name for each in [*SHARED_SETTINGS, *settings_of(page)])]
    assert len(names) == len(set(names))


def test_every_lesson_is_listed():
    listed = re.findall(r"^\| \d+ \| `(\w+)` \| ([^|]+) \|", DOCS[HOME / "docs/teaching.md"], re.M)
    assert listed == [(lesson.name, lesson.title) for lesson in LESSONS.values()]
