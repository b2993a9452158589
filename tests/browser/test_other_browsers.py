"""The main jobs in Firefox and in WebKit, the engine of Safari. Playwright drives neither build."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import requests
from websockets.sync.client import connect

from boundarylab.lessons import LESSONS
from boundarylab.publishing.folder import write
from boundarylab.publishing.site import published
from boundarylab.views.course import Course
from boundarylab.visit.stages import in_place
from boundarylab.visit.visit import Visit, new_work

JOBS = (Path(__file__).parent / "main_jobs.js").read_text(encoding="utf-8")


@contextmanager
def listening(*command):
    """Runs the command with a free port in place of {port}, and ends all that it started."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    filled = [each.replace("{port}", str(port)) for each in command]
    with subprocess.Popen(filled, start_new_session=True) as process:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"127.0.0.1:{port}"
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def in_firefox(address, folder, jobs):
    """By WebDriver BiDi."""
    flags = ["--headless", "--window-size=1366,768", "--profile", str(folder)]
    with (
        listening("firefox-esr", *flags, "--remote-debugging-port={port}") as host,
        connect(f"ws://{host}/session", proxy=None, open_timeout=60) as channel,
    ):

        def call(method, **params):
            channel.send(json.dumps({"id": 1, "method": method, "params": params}))
            return json.loads(channel.recv(180))["result"]

        call("session.new", capabilities={})
        tab = {"context": call("browsingContext.create", type="tab")["context"]}
        call("browsingContext.navigate", url=address, wait="complete", **tab)
        answer = call("script.evaluate", expression=jobs, target=tab, awaitPromise=True)
        return answer["result"]["value"]


def in_webkit(address, folder, jobs):
    """By WebDriver."""
    with listening("xvfb-run", "-a", "WebKitWebDriver", "--port={port}") as host:

        def call(path, **body):
            return requests.post(f"http://{host}/session{path}", json=body, timeout=200).json()[
                "value"
            ]

        wanted = {"alwaysMatch": {"timeouts": {"script": 180_000}}}
        session = call("", capabilities=wanted)["sessionId"]
        call(f"/{session}/window/rect", width=1280, height=800)
        call(f"/{session}/url", url=address)
        return call(f"/{session}/execute/sync", script="return eval(arguments[0])", args=[jobs])


@pytest.fixture(
    params=[("firefox-esr", in_firefox), ("WebKitWebDriver", in_webkit)], ids=["firefox", "webkit"]
)
def run(request):
    program, driver = request.param
    if not shutil.which(program) and not os.environ.get("CI"):
        pytest.skip(f"no {program} on PATH")
    return driver


def test_the_main_jobs_work(run, server, tmp_path):
    assert run(f"{server.address}/?step=0", tmp_path, JOBS) == '{"hasPoints":true,"errors":[]}'


MOVE_A_SLIDER = """(async () => {
  const seen = new Set();
  for (let tries = 0; seen.size < 2 && tries < 600; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const scene = document.querySelector("[data-scene]")?.dataset.scene;
    if (!scene || !seen.add(scene)) continue;
    const slider = document.querySelector(".lab-controls [role=slider]");
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input"));
  }
  return seen.size;
})()"""


def test_a_published_lesson_works_from_a_disk(run, tmp_path):
    course = Course(lessons={"rate": replace(LESSONS["rate"], values={"rate": ["5"]})})
    files = published(course, Visit(new_work(course=course)), in_place, lambda share, title: None)
    write(files, tmp_path / "out")
    assert run((tmp_path / "out" / "lesson-rate.html").as_uri(), tmp_path, MOVE_A_SLIDER) == 2
