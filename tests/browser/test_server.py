"""The installed command, the server's defaults, and what it keeps of visitors."""

import asyncio
import os
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from benchmarks.driving import APP, STREAMLIT, Lab, serve
from benchmarks.visitor import Visitor
from boundarylab.server.upkeep import SWEEP_SECONDS

TABLE = "\n".join(["{0} size,kind", *(f"{i % 7 + i / 50},{{0}}{i % 2}" for i in range(40))])


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections("inet")
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert {each.raddr.ip for each in sockets if each.raddr} <= {"127.0.0.1"}


def test_two_visitors_never_see_each_others_data(visitor):
    first, second = visitor(), visitor()
    for lab, word in ((first, "alpaca"), (second, "bison")):
        lab.open()
        lab.upload("same-name.csv", TABLE.format(word).encode())
    with first.new_scene():
        first.nudge("Test rows")
    assert ("alpaca" in first.text(), "bison" in first.text()) == (True, False)
    assert ("alpaca" in second.text(), "bison" in second.text()) == (False, True)
    assert "alpaca" not in first.page.url
    second.open(first.page.url)
    assert "alpaca" not in second.text()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts the bytes written")
def test_a_large_upload_is_not_written_to_disk(lab, server):
    lab.open("/data")
    before = psutil.Process(server.pid).io_counters().write_chars
    lab.upload("large.csv", b"note,kind\n" + (b"x" * 2000 + b",a\n") * 1500)
    assert psutil.Process(server.pid).io_counters().write_chars - before < 1_000_000


def test_an_upload_is_freed_once_its_visitor_has_left(tmp_path):
    freed = tmp_path / "freed"
    (tmp_path / "watched.py").write_text(
        f"""
import pathlib, weakref
import streamlit as st
from boundarylab import paths
from boundarylab.server import assets, live, upkeep
from boundarylab.tables import Table

def watched(self, *args, build=Table.__init__, **kwargs):
    build(self, *args, **kwargs)
    weakref.finalize(self.frame, pathlib.Path({str(freed)!r}).touch)

Table.__init__ = watched
app = st.App(paths.SHELL, routes=[*assets.ROUTES, live.ROUTE], lifespan=upkeep.lifespan)
"""
    )

    async def come_and_go(address):
        async with Visitor(address, "", 0) as guest:
            await guest.upload(TABLE.format("alpaca").encode())
            await asyncio.sleep(SWEEP_SECONDS + 1)  # so that a sweep meets a connected visitor
            return freed.exists()

    command = (*STREAMLIT, str(tmp_path / "watched.py"), "--server.disconnectedSessionTTL=6")
    environment = os.environ | {"PYTHONPATH": str(APP.parent)}
    # Playwright has this thread's event loop, so the visitor gets another.
    with serve(command, cwd=APP.parent, env=environment) as server, ThreadPoolExecutor() as pool:
        assert not pool.submit(asyncio.run, come_and_go(server.address)).result()
        deadline = time.monotonic() + 60
        while not freed.exists() and time.monotonic() < deadline:
            time.sleep(0.2)
        assert freed.exists()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, APP.parent]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_adds_no_generic_names(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0].split("-")[0] for name in names} == {"boundarylab"}
    assert not any("__pycache__" in name for name in names)


def test_the_installed_command_starts_the_same_app(wheel, browser, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, wheel], check=True, capture_output=True)
    environment = os.environ | {"PYTHONPATH": str(site)}
    imports = "import boundarylab.choices; from boundarylab.engine import fit_logistic"
    subprocess.run([sys.executable, "-c", imports], cwd=tmp_path, env=environment, check=True)
    command = (sys.executable, str(site / "bin" / "boundarylab"))
    with serve(command, cwd=tmp_path, env=environment) as server:
        lab = Lab(browser, server.address)
        lab.open("/tree?data=penguins")
        assert "Gentoo" in lab.player().inner_text()
        accent = lab.player().evaluate("(p) => getComputedStyle(p).getPropertyValue('--accent')")
        assert accent == "#5b4fd6"
        assert lab.faults() == []
        lab.close()
