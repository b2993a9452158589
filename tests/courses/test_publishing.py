"""A published lesson holds exactly what the app would show, and publishing spoils no folder."""

import json
import random
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from boundarylab.errors import DataError
from boundarylab.lessons import BUILT_IN, LESSONS
from boundarylab.lessons.folders import read_course
from boundarylab.paths import HOME
from boundarylab.publishing import folder
from boundarylab.publishing.site import published
from boundarylab.publishing.states import count_states, reachable
from boundarylab.views.blocks import Picture
from boundarylab.visit.stages import in_place
from boundarylab.visit.visit import Visit, new_work
from tests.driver import Visitor

FEW = {"rate": ["0.1", "1"], "weights-2": ["0", "2"], "weights-3": ["0", "2"]}


def publish(course):
    return published(course, Visit(new_work(course=course)), in_place, lambda share, title: None)


def digests(screen):
    return [each.digest for each in screen.shown if isinstance(each, Picture)]


@pytest.mark.parametrize("name", ["idtrap", "threshold", "split", "sparrows", "byhand", "beat"])
def test_any_walk_over_the_controls_meets_the_apps_own_scenes(name):
    lesson = replace(LESSONS[name], values=FEW)
    states = list(reachable(lesson, Visit().beside(lesson, BUILT_IN), in_place))
    app, state, chance = Visitor(f"/?lesson={name}"), 0, random.Random(0)
    for _ in range(12):
        screen, moves = states[state]
        assert digests(screen) == digests(app.screen)
        move = chance.choice(moves)
        text, state = chance.choice([*zip(move.options, move.leads_to, strict=True)])
        app.set(move.control.setting.name, move.control.setting.parse(text))


def test_too_many_states_are_refused_saying_what_to_narrow(write_course):
    wide = 'link = "data=moons"\ncontrols = ["depth", "noise", "test"]'
    old = 'table = "Churn.csv"\nlink = "depth=2"\ncontrols = ["depth"]'
    with pytest.raises(DataError, match=r"Narrow “Noise”, under Edit or as values\.noise"):
        publish(read_course(write_course(wide=(old, wide))))
    with pytest.raises(DataError, match="“Seed” can take any value"):
        publish(read_course(write_course(wide=('["depth"]', '["seed"]'))))
    narrow = '["depth", "seed"]\nvalues = { depth = [1, 2], seed = [0, 1, 2] }'
    files = publish(read_course(write_course(wide=('["depth"]', narrow))))
    assert sum(name.startswith("states/2-") for name in files) == 6


def test_a_lecturers_text_stays_text(write_course):
    attack = "</script><script>alert(1)</script>"
    files = publish(read_course(write_course(other=("Depth", attack))))
    for name in ("index.html", "lesson-other.html"):
        assert b"<script>alert" not in files[name] and b"&lt;script&gt;alert" in files[name]
    data = re.search(rb'id="lab-data">(.*)</script>', files["lesson-other.html"])[1]
    assert json.loads(data)["name"] == "other"


def test_only_our_own_files_are_ever_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(DataError, match="not made by publishing"):
        folder.write({"index.html": b"1"}, tmp_path)
    out = tmp_path / "out"
    folder.write({"index.html": b"1", "states/old.js": b""}, out)
    (out / "notes.txt").write_text("mine")
    with (out / folder.LIST).open("a") as listed:
        listed.write("../thesis.txt\n")
    with pytest.raises(DataError, match=r"notes\.txt exists"):
        folder.write({"notes.txt": b"2"}, out)
    folder.write({"index.html": b"2"}, out)
    left = {each.name: each.read_text() for each in tmp_path.rglob("*") if each.is_file()}
    del left[folder.LIST]
    assert left == {"thesis.txt": "mine", "notes.txt": "mine", "index.html": "2"}


def test_the_command_names_mistakes_and_tables_before_it_writes(write_course, tmp_path):
    course = write_course(bad=("title", "tittle"))
    command = [sys.executable, "-m", "boundarylab", "publish", "--course", course, tmp_path / "out"]
    done = subprocess.run(command, cwd=HOME, capture_output=True, text=True, check=True)
    assert "bad.toml, key tittle" in done.stderr
    assert "“Churn.csv”" in done.stdout.splitlines()[0] and "100%" in done.stdout
    assert (tmp_path / "out" / "index.html").exists()


def test_every_built_in_lesson_can_be_published():
    for lesson in LESSONS.values():
        controls = Visitor(f"/?lesson={lesson.name}").screen.lesson_controls
        assert bool(controls) < count_states(lesson, controls) + (not controls) <= 200, lesson.name
