"""Streamlit can show every block of every page. What the pages say is tested on their views."""

import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from boundarylab.paths import SHELL
from boundarylab.topics import PAGES


def run(app):
    app = app.run()
    assert not app.exception, app.exception[0].message + "".join(app.exception[0].stack_trace)
    return app


def opened(page, **parameters):
    app = AppTest.from_file(str(SHELL), default_timeout=120)
    app.query_params.update(parameters)
    app._page_hash = calc_hash(page)
    return run(app)


@pytest.mark.parametrize("page", PAGES)
def test_every_tab_of_every_page_is_shown(page):
    app = opened(page, data="penguins", trees="10")
    for setting in (each for each in PAGES[page].settings if each.name == "view"):
        for tab in setting.options:
            app.session_state["visit"].work.set(setting, tab)
            app = run(app)
    assert any("lab-title" in node.proto.body for node in app.get("html"))


def test_a_control_and_an_upload_change_the_visit():
    app = opened("tree", data="iris")
    seed = next(each for each in app.number_input if each.key.endswith(":seed"))
    app = run(seed.set_value(7))
    app = run(app.sidebar.file_uploader[0].upload("mine.csv", b"x,y\n1,a\n2,b\n3,a\n4,b\n"))
    texts = app.session_state["visit"].work.store.texts["*"]
    assert (texts["seed"], texts["data"]) == ("7", "upload")
