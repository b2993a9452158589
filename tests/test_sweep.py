"""Every page on every sample and on awkward uploads, under seeded and extreme settings.

SWEEP_ROUNDS=20 pytest tests/test_sweep.py goes deeper.
"""

import json
import os
import random
import re
from urllib.parse import urlencode

import numpy as np
import plotly.graph_objects as go
import pytest

from boundarylab import topics
from boundarylab.datasets.builtin import GENERATED, SAMPLES
from boundarylab.views import data_settings
from boundarylab.views.blocks import Paragraph
from boundarylab.views.settings import Choice, Number, Playhead, Slider, Switch
from tests.declared import settings_of
from tests.driver import address, open_page, scenes, words

ROUNDS = int(os.environ.get("SWEEP_ROUNDS", "1"))
PAGES = [name for name, page in topics.PAGES.items() if page.dataset]
DATA_SETTINGS = [
    data_settings.ROWS.but(values=(20, 50, 200, 500)),
    data_settings.NOISE,
    data_settings.SEED,
    data_settings.TEST_SHARE,
    data_settings.PAIR_ONLY,
]
# The largest budgets only take longer; the quick sweep stops short of them.
LONGEST = {} if ROUNDS > 1 else {"steps": 1000, "epochs": 20, "race_epochs": 20, "degree": 2}


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


_rng = np.random.default_rng(0)
_x, _other = _rng.normal(size=(2, 60)).round(3)
_y = np.where(_x + _other / 2 + _rng.normal(size=60) / 2 > 0, "yes", "no")
UPLOADS = {
    "one feature": table("x,label", _x, _y),
    "four rows": "x,label\n1,0\n2,0\n3,1\n4,1",
    "a lone class": "x,label\n1.5,A\n2.5,A\n3.5,B\n4.5,B\n9.5,C",
    "twins and a constant": table("a,b,c,label", _x, _x, [0.1] * 60, _y),
    "huge and tiny": table("a,b,label", _x * 1e150, _other * 1e-150, _y),
    "time stamps": table("a,b,label", 1.7e9 + _x, _other, _y),
    "mostly gaps": table("a,b,label", [*_x[:9], *[""] * 51], [*[""] * 50, *_other[:10]], _y),
    "same rows, other labels": table("a,b,label", [1, 2] * 30, ["p", "q"] * 30, [0, 0, 1, 1] * 15),
    "one positive": table("a,b,label", _x, _other, ["no"] * 59 + ["yes"]),
    "twenty classes": table("a,b,label", _x, _other, [f"kind {i % 20}" for i in range(60)]),
    "markup": table("<b>体重</b>,a$b$,label", _x, ["*u*", "[v](w)"] * 30, np.char.add("R&D <", _y)),
}


def any_value(setting, chance):
    """As often an extreme as anything between."""
    match setting:
        case Choice():
            return chance.choice(list(setting.options))
        case Switch():
            return chance.random() < 0.4
        case Playhead():
            return chance.choice([0.0, 0.01, 1.0, 3.0, 1e9])
        case Slider():
            values = list(setting.values)
        case Number():
            between = setting.low + setting.step * chance.randrange(4)
            values = [setting.low, min(between, setting.high), setting.default, setting.high]
        case _:
            return None
    values = [each for each in values if each <= LONGEST.get(setting.name, each)]
    return chance.choice([min(values), max(values), *chance.choices(values, k=2)])


def links(page, case):
    """The defaults, then random settings."""
    yield {}
    chance = random.Random(f"{page} {case}")
    for _ in range(ROUNDS):
        settings = [*DATA_SETTINGS, *settings_of(page)]
        chosen = [each for each in settings if each.name == "view" or chance.random() < 0.6]
        values = ((each, any_value(each, chance)) for each in chosen)
        yield {each.name: each.spell(value) for each, value in values if value is not None}


def texts(part):
    if isinstance(part, str):
        yield part
    elif isinstance(part, list | dict):
        for each in part.values() if isinstance(part, dict) else part:
            yield from texts(each)


def check(app, page, expect_picture):
    found = scenes(app)
    said = " ".join([words(app), *texts(found)])
    assert not re.search(r"\b(nan|NaN|inf)\b", said), re.search(r".{0,80}\b(nan|NaN|inf)\b", said)[
        0
    ]
    refused = any(each.tone == "error" and each.text for each in app.all(Paragraph))
    assert found or page == "data" or (refused and not expect_picture), words(app)
    for scene in found:
        frames = len(scene["labels"])
        for panel in scene["panels"]:
            if panel["kind"] == "table":
                assert panel["rows"]
                continue
            traces = json.loads(panel.get("figure", "{}")).get("data")
            drawn = traces or panel.get("nodes")
            assert drawn or any(mark["count"] for mark in panel["marks"]), panel["title"]
            assert panel["alt"]
            for mark in panel["marks"]:
                for channel in (mark | {"blend": None, "fade": None, "tip": None}).values():
                    shape = channel["shape"] if isinstance(channel, dict) else []
                    if len(shape) in (2, 4):
                        assert shape[0] == frames, (panel["title"], mark["kind"])
                    if len(shape) in (1, 2) and "layers" not in mark:
                        assert shape[-1] in (1, mark["count"]) or not mark["count"], panel["title"]


@pytest.mark.parametrize("code", [*GENERATED, *SAMPLES])
@pytest.mark.parametrize("page", PAGES)
def test_every_page_on_every_sample(page, code):
    for link in links(page, code):
        print(link)
        check(open_page(page, urlencode({"data": code} | link)), page, expect_picture=not link)


def check_upload(page, name, data):
    for link in links(page, name):
        print(link)
        app = open_page(page, urlencode({"data": "upload"} | link))
        check(app.upload(data, name), page, expect_picture=not link)


@pytest.mark.parametrize("name", UPLOADS)
@pytest.mark.parametrize("page", PAGES)
def test_every_page_on_awkward_uploads(page, name):
    check_upload(page, f"{name}.csv", UPLOADS[name].encode())


def views():
    for page in PAGES:
        options = next((each.options for each in settings_of(page) if each.name == "view"), [""])
        yield from ((page, view) for view in options)


@pytest.mark.parametrize(("page", "view"), list(views()))
def test_every_view_has_valid_figures_and_a_link_that_reopens_it(page, view):
    app = open_page(page, f"view={view}")
    check(app, page, expect_picture=True)
    for panel in (panel for scene in scenes(app) for panel in scene["panels"]):
        if panel["kind"] == "chart":
            # The browser replaces palette codes with colours.
            figure = json.loads(
                re.sub(r'(color":)(\d+|\[[\d, ]*\])', r'\1"black"', panel["figure"])
            )
            go.Figure(figure["data"] + panel["hover"], figure["layout"])
    again = open_page(page, urlencode(address(app)))
    assert "The link says" not in words(again)
    assert (scenes(again), address(again)) == (scenes(app), address(app))
