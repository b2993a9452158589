import subprocess
import sys

import pandas as pd
import pytest

import boundarylab
from boundarylab.lessons import LESSONS
from boundarylab.paths import HOME
from boundarylab.topics import PAGES
from tests.driver import Visitor

IRIS = HOME / "sample_data" / "iris.csv"


def test_streamlit_is_never_imported():
    code = (
        "import boundarylab, sys; boundarylab.view('/tree').html; print('streamlit' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=HOME, text=True) == "False\n"


@pytest.mark.parametrize("link", [*(f"/{page}" for page in PAGES), f"/?lesson={[*LESSONS][-1]}"])
def test_a_link_shows_the_scenes_that_the_app_does(link):
    shown = boundarylab.view(f"http://localhost:8501{link}")
    assert [scene.axis.name for scene in shown.scenes] == [s["axis"] for s in Visitor(link).scenes]
    assert shown.html.count("<div data-packet=") == len(shown.scenes)
    assert boundarylab.view(shown.link).link == shown.link


@pytest.mark.parametrize(
    "table", [IRIS, str(IRIS), pd.read_csv(IRIS)], ids=["path", "str", "frame"]
)
def test_a_table_takes_the_place_of_the_links_data(table):
    shown = boundarylab.view("/tree?depth=2&seed=3", table=table)
    assert (
        shown.scenes[0].caption
        == boundarylab.view("/tree?data=iris&depth=2&seed=3").scenes[0].caption
    )
    assert (shown.controls["depth"], shown.controls["data"]) == (2, "upload")


def test_a_frames_names_are_never_taken_for_a_row():
    frame = pd.DataFrame({0: [3, 8, 5] * 4, 1: [0.5, "n/a", 2] * 4, 2: [0, 1, 1] * 4})
    assert "12 rows" in boundarylab.view("/data", table=frame).html


def test_names_stay_text_in_a_saved_page_and_in_a_notebook(tmp_path):
    frame = pd.DataFrame({"<script>x": [1.5, 2, 3, 4, 5, 6], "kind": list("aabbab")})
    shown = boundarylab.view("/?solver=newton", table=frame)
    shown.save(tmp_path / "page.html")
    saved = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x" in saved and "<script>x" not in saved
    assert shown._repr_html_().count("<") == 2


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("/trees", "no page '/trees'"),
        ("/?data=upload", "needs your file"),
        ("/?data=cancer&degree=6", "limit"),
    ],
)
def test_what_cannot_be_shown_is_an_error_that_says_why(link, reason):
    with pytest.raises(ValueError, match=reason):
        boundarylab.view(link)
