"""Starts the app on loopback and drives it in Chromium, for browser tests and benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Locator, sync_playwright

APP = Path(__file__).parents[1] / "app.py"
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def total(self, measure: Callable[[psutil.Process], float]) -> float:
        """Over the server and its workers."""
        process, total = psutil.Process(self.pid), 0.0
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):  # a worker has just ended
                total += measure(each)
        return total

    def wait_until_idle(self) -> None:
        before = -1.0
        while (used := self.total(lambda each: each.cpu_times().user)) > before + 0.05:
            before = used
            time.sleep(0.5)


@contextmanager
def serve(
    command: Sequence[str] = (*STREAMLIT, str(APP)), port: int = 0, **popen: Any
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    flags = [f"--server.port={port}", "--server.headless=true"]
    with subprocess.Popen([*command, *flags], stdout=subprocess.DEVNULL, **popen) as process:
        try:
            deadline = time.monotonic() + 90
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The app did not start.")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            with suppress(psutil.NoSuchProcess):  # workers would outlast a server that is killed
                for each in psutil.Process(process.pid).children(recursive=True):
                    each.kill()
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)


@contextmanager
def open_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_FLAGS)


class Lab:
    """One visitor. With `moving=False` scenes open at rest instead of playing."""

    def __init__(
        self,
        browser: Browser,
        address: str,
        size: tuple[int, int] = (1366, 768),
        dark: bool = False,
        moving: bool = False,
        touch: bool = False,
        locale: str = "en-US",
    ) -> None:
        self.address = address
        self.page = browser.new_page(
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if dark else "light",
            reduced_motion="no-preference" if moving else "reduce",
            has_touch=touch,
            locale=locale,
        )
        self.page.set_default_timeout(60_000)
        self.errors: list[str] = []
        self.requests: list[str] = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def open(self, path: str = "/") -> None:
        self.page.goto(path if "://" in path else self.address + path)
        self.page.wait_for_selector(".lab-title")
        self.settle()

    def settle(self) -> None:
        """Wait until the script has run and every player has painted."""
        for _ in range(2):
            self.page.wait_for_timeout(200)
            self.page.wait_for_selector("body:not(.lab-waiting, .lab-unfinished)", state="attached")
            self.page.wait_for_selector(IDLE)
        self.page.wait_for_function(
            """() => [...document.querySelectorAll('[class*="st-key-player-"]')]
                .every((slot) => slot.querySelector('.lab-player[data-scene]'))"""
        )

    def player(self, index: int = 0) -> Locator:
        return self.page.locator(".lab-player").nth(index)

    def frame(self, index: int = 0) -> int:
        return int(self.player(index).get_attribute("data-frame") or -1)

    def scene(self, index: int = 0) -> str | None:
        return self.player(index).get_attribute("data-scene")

    def wait_for_new_scene(self, old: str | None) -> None:
        self.page.wait_for_function(
            "(old) => (document.querySelector('.lab-player')?.dataset.scene ?? old) !== old",
            arg=old,
        )

    @contextmanager
    def new_scene(self) -> Iterator[None]:
        """Waits for the block's actions to change the main picture."""
        old = self.scene()
        yield
        self.wait_for_new_scene(old)

    def drag_axis(self, share: float, index: int = 0, release: bool = True) -> None:
        scrubber = self.player(index).locator("input[type=range]")
        scrubber.hover()
        box = scrubber.bounding_box()
        assert box
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=8)
        if release:
            self.page.mouse.up()
            self.settle()

    def slider(self, label: str) -> Locator:
        return self.page.get_by_role("slider", name=label, exact=True)

    def nudge(self, label: str, key: str = "ArrowRight") -> None:
        self.slider(label).press(key)

    def choose(self, label: str, option: str) -> None:
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def tab(self, label: str) -> None:
        self.page.get_by_role("tab", name=label).click()
        self.settle()

    def upload(self, name: str, data: bytes, within: str = '[data-testid="stSidebar"]') -> None:
        box = self.page.locator(f"{within} input[type=file]").first
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            box.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
        self.settle()

    def text(self) -> str:
        return self.page.locator("body").inner_text()

    def faults(self) -> list[str]:
        """Script errors, exceptions on screen, and requests to any other host."""
        own = (self.address, "data:", "blob:", "file:")
        shown = self.page.locator('[data-testid="stException"]').all_inner_texts()
        return [*self.errors, *shown, *(url for url in self.requests if not url.startswith(own))]

    def close(self) -> None:
        self.page.context.close()
