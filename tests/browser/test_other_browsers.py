"""The main jobs in Firefox and in WebKit, the engine of Safari. Playwright drives neither build."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from websockets.sync.client import connect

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


def in_firefox(address, folder):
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
        answer = call("script.evaluate", expression=JOBS, target=tab, awaitPromise=True)
        return answer["result"]["value"]


def in_webkit(address, folder):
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
        return call(f"/{session}/execute/sync", script="return eval(arguments[0])", args=[JOBS])


@pytest.mark.parametrize(
    ("program", "run"), [("firefox-esr", in_firefox), ("WebKitWebDriver", in_webkit)]
)
def test_the_main_jobs_work(program, run, server, tmp_path):
    if not shutil.which(program) and not os.environ.get("CI"):
        pytest.skip(f"no {program} on PATH")
    assert run(f"{server.address}/?step=0", tmp_path) == '{"hasPoints":true,"errors":[]}'
