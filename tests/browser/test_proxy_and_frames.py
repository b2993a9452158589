"""The set-ups that docs/teaching.md gives: a proxy, a frame, and the room's network."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import APP, Lab, serve
from benchmarks.uploads import messy_csv

DOC = (APP.parent / "docs" / "teaching.md").read_text(encoding="utf-8")
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
# The command, with every look-up and connection beyond loopback written down and stopped.
WATCHED = """
import sys
def watch(event, given):
    address = {"socket.connect": lambda: given[1], "socket.getaddrinfo": lambda: given}.get(event)
    if address and address()[0] not in ("127.0.0.1", "localhost", "::1"):
        open(sys.argv[0], "a").write(f"{address()}")
        raise OSError
sys.argv = sys.argv[1:]
sys.addaudithook(watch)
from boundarylab.server import command, network
network.network_addresses = lambda: ["192.0.2.7"]
command.main()
"""


@pytest.fixture(scope="module")
def behind(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("watched") / "requests"
    flags = re.search(r"boundarylab (--server\.baseUrlPath \w+)", DOC)[1].split()
    # The later flag wins, so the test stays on loopback.
    flags += ["--classroom", "--server.address=127.0.0.1"]
    with serve((sys.executable, "-c", WATCHED, str(log), *flags), cwd=APP.parent) as server:
        yield server
    assert not log.exists(), log.read_text()


@contextmanager
def nginx(server, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    block = re.search(r"```nginx\n(.*?)```", DOC, re.DOTALL)[1]
    block = block.replace("http://127.0.0.1:8501", server.address)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {paths} server {{ listen 127.0.0.1:{port}; {block} }} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():
                assert process.poll() is None
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="no nginx")
def test_the_documented_proxy_carries_uploads_sliders_and_reloads(behind, browser, tmp_path):
    with nginx(behind, tmp_path) as address:
        lab = Lab(browser, address)
        lab.open("/lab/tree")
        lab.upload("large.csv", messy_csv(12_000))
        with lab.new_scene():
            lab.nudge("Maximum depth", "Home")
        lab.settle()
        scene = lab.scene()
        lab.page.reload()
        expect(lab.player()).to_have_attribute("data-scene", scene, timeout=60_000)
        assert lab.faults() == []
        lab.close()


def test_another_origin_is_refused_without_asking_any_other_host(behind):
    for path in ("_stcore/stream", "lab-live"):
        with pytest.raises(InvalidStatus):
            connect(f"ws{behind.address[4:]}/lab/{path}", origin="https://lab.test", proxy=None)


def test_the_room_is_shown_its_address(behind, browser):
    lab = Lab(browser, behind.address)
    lab.open("/lab/lessons")
    room = f"http://192.0.2.7:{behind.address.rpartition(':')[2]}/lab/lessons"
    expect(lab.page.locator(".lab-invitation")).to_contain_text(room)
    assert lab.page.locator(".lab-invitation img").evaluate("(code) => code.naturalWidth") > 0
    lab.page.get_by_role("button", name="Share").click()
    expect(lab.page.locator(".lab-share textarea").first).to_have_value(re.compile(room))
    assert lab.faults() == []
    lab.close()


def test_the_documented_frame_works_on_another_site(server, lab, tmp_path):
    frame = re.search(r"<iframe.*</iframe>", DOC)[0]
    (tmp_path / "index.html").write_text(
        frame.replace("https://lab.example.edu/lab", server.address)
    )
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        lab.page.goto(f"http://localhost:{site.server_port}/")  # another site than 127.0.0.1
        site.shutdown()
    lab.requests.clear()
    inside = lab.page.frame_locator("iframe")
    player = inside.locator(".lab-player[data-scene]")
    before = player.get_attribute("data-scene")
    inside.get_by_role("slider", name="Learning rate", exact=True).press("End")
    expect(player).not_to_have_attribute("data-scene", before, timeout=60_000)
    lab.requests[:] = [url for url in lab.requests if "favicon" not in url]
