"""The tab keeps the work: on plain http, so without a secure context, and under a path prefix."""

import random
import re
from contextlib import ExitStack
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.driving import APP, QUIET_FLAGS, STREAMLIT, Lab, find_chromium, serve

COMMAND = (*STREAMLIT, str(APP), "--server.baseUrlPath=lab", "--server.disconnectedSessionTTL=1")
ROWS = (f"{i * 7 % 11},{i % 2},{i * i % 13},{'alpaca' if i % 2 else 'bison'}" for i in range(60))
TABLE = "\n".join(["size,leak,age,kind", *ROWS]).encode()
STORED_FILES = """async () => {
  const got = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
  const files = (await got(indexedDB.open("boundary-lab"))).transaction("files");
  return Promise.all((await got(files.objectStore("files").getAll())).map((f) => f.blob.text()));
}"""
NOTE_SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); sockets.push(this); }
};"""
expect.set_options(timeout=30_000)


class School(ExitStack):
    """A server that can be restarted, and a browser to which it is not localhost."""

    port = 0

    def restart(self):
        self.close()
        self.port = urlsplit(self.enter_context(serve(COMMAND, self.port)).address).port


@pytest.fixture(scope="module")
def school(browser):
    flags = [*QUIET_FLAGS, "--host-resolver-rules=MAP school.test 127.0.0.1", "--no-proxy-server"]
    with School() as school:
        school.restart()
        school.browser = browser.browser_type.launch(executable_path=find_chromium(), args=flags)
        yield school
        school.browser.close()


@pytest.fixture
def lab(school):
    lab = Lab(school.browser, f"http://school.test:{school.port}/lab")
    lab.page.add_init_script(NOTE_SOCKETS)
    yield lab
    assert lab.faults() == []
    lab.close()


def arrives(lab, page, **wanted):
    """Waits until the address, which the server writes, names this page and these settings."""

    def matches(url):
        parts = urlsplit(url)
        query = dict(parse_qsl(parts.query))
        is_page = parts.path.removeprefix("/lab").strip("/") == page
        return is_page and all(query.get(name) == value for name, value in wanted.items())

    lab.settle()
    expect(lab.page.locator(".lab-title").first).to_be_visible()
    for _ in range(150):
        if matches(lab.page.url):
            return
        lab.page.wait_for_timeout(100)
    raise AssertionError(lab.page.url)


def follow(lab, link):
    lab.page.get_by_role("link", name=link).first.click()
    lab.settle()


def press(lab, button):
    lab.page.get_by_role("button", name=button).first.click()


def with_table(lab):
    """On the Data page, after the tree's, with a column ignored and a slider moved."""
    lab.open("/tree")
    lab.upload("herd.csv", TABLE)
    lab.nudge("Maximum depth", "Home")
    arrives(lab, "tree", data="upload", depth="1", features="1-4")
    follow(lab, "Data")
    lab.choose("leak", "Ignored")
    arrives(lab, "data", features="1.3-4")


def is_intact(lab, page="tree"):
    depth = {"depth": "1"} if page == "tree" else {}
    arrives(lab, page, data="upload", features="1.3-4", **depth)
    expect(lab.page.get_by_role("combobox", name="Dataset")).to_have_value("Yours: herd.csv")


def test_back_forward_and_reload_keep_the_table_and_a_pasted_link_opens_as_it_says(lab):
    with_table(lab)
    assert lab.page.evaluate("isSecureContext") is False
    lab.page.go_back()
    is_intact(lab)
    link = lab.page.url
    lab.page.go_forward()
    lab.page.reload()
    is_intact(lab, "data")
    follow(lab, "Tree")
    is_intact(lab)

    lab.open(link.replace("features=1.3-4", "features=3").replace("depth=1", "depth=2"))
    arrives(lab, "tree", data="upload", features="3", depth="2")
    expect(lab.player()).to_contain_text("alpaca")
    lab.page.go_back()  # to a page that was loaded before the link
    lab.page.wait_for_url(re.compile("features=3&"))
    lab.open("/tree?data=iris")
    arrives(lab, "tree", data="iris")
    lab.choose("Dataset", "Yours: herd.csv")
    arrives(lab, "tree", data="upload", features="3")


def test_back_goes_through_the_lessons_and_then_to_the_visitors_own_data(lab):
    with_table(lab)
    follow(lab, "Lessons")
    for link in ("10. One curve", "Next", "Next"):
        follow(lab, link)
    arrives(lab, "threshold", lesson="threshold", data="screening")
    lab.page.go_back()
    arrives(lab, "", lesson="inference")
    lab.page.reload()
    expect(lab.page.get_by_text("Lesson 11 of")).to_be_visible()
    lab.page.go_back()
    arrives(lab, "", lesson="confounding")
    lab.page.go_back()
    arrives(lab, "lessons")
    lab.page.go_back()
    is_intact(lab, "data")
    lab.open("/?lesson=threshold")
    follow(lab, "Leave")
    arrives(lab, "threshold", lesson=None, data="screening")
    lab.page.go_back()
    expect(lab.page.get_by_text("Lesson 12 of")).to_be_visible()


def test_the_work_outlasts_a_dropped_connection_and_a_restart(lab, school):
    with_table(lab)
    lab.page.context.set_offline(True)
    lab.page.evaluate("sockets.forEach((socket) => socket.close())")
    lab.page.wait_for_timeout(2000)  # the server gives the visit up
    with lab.page.expect_response("**/lab-tab"):
        lab.page.context.set_offline(False)
    is_intact(lab, "data")
    with lab.page.expect_response("**/lab-tab"):
        school.restart()
    is_intact(lab, "data")
    follow(lab, "Tree")
    is_intact(lab)


def test_another_tab_cannot_read_the_work_and_the_button_forgets_it(lab):
    with_table(lab)
    link = lab.page.url
    with lab.page.context.expect_page() as opened:
        lab.page.evaluate("window.open(location.href, '_blank', 'noopener')")
    expect(opened.value.get_by_text("This needs your file").first).to_be_visible()
    [stored] = opened.value.evaluate(STORED_FILES)
    assert len(stored) > len(TABLE) / 2 and "alpaca" not in stored
    opened.value.close()

    lab.page.get_by_text("Save, open or forget").click()
    press(lab, "Forget everything")
    arrives(lab, "", data="overlap")
    assert lab.page.evaluate(STORED_FILES) == []
    assert "herd" not in lab.page.evaluate("JSON.stringify(sessionStorage)")
    lab.open(link)
    expect(lab.page.get_by_text("This needs your file").first).to_be_visible()


def test_a_file_that_the_browser_cannot_hold_is_asked_for_again_and_no_other_will_do(lab):
    large = TABLE + b"".join(b"\n%a,0,1,bison" % random.Random(i).random() for i in range(3000))
    origin = lab.address.removesuffix("/lab")
    devtools = lab.page.context.new_cdp_session(lab.page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 20_000})
    lab.open("/tree?data=upload&features=1.3-4&depth=1")
    lab.upload("herd.csv", large)
    expect(lab.page.get_by_text("This browser cannot hold “herd.csv”")).to_be_visible()
    link = lab.page.url
    for come_back in (lab.page.reload, lambda: lab.open(f"{link}&seed=0")):
        with lab.page.expect_response("**/lab-tab"):
            come_back()
        expect(lab.page.get_by_text("This needs your file")).to_be_visible()
        lab.settle()
    lab.upload("other.csv", b"a,b\n1,x\n2,y\n3,x\n")
    expect(lab.page.get_by_text("“other.csv” is not the file that this link")).to_be_visible()
    lab.upload("herd.csv", large)
    is_intact(lab)


def test_a_drawing_keeps_its_undo_history(lab):
    lab.open("/data?view=draw")
    pad = lab.page.locator(".lab-draw")
    for code, x in (("A", 100), ("A", 200), ("B", 300)):
        lab.page.get_by_role("button", name=code, exact=True).click()
        lab.page.locator(".lab-draw-sheet").click(position={"x": x, "y": x})
    lab.choose("Start from", "Tigers and sparrows")
    press(lab, "Load onto the sheet")
    expect(pad).to_contain_text("healthy")
    follow(lab, "Tree")
    lab.page.reload()
    expect(lab.player()).to_contain_text("sparrows")
    lab.page.go_back()
    expect(pad).to_contain_text("healthy")
    press(lab, "Undo")
    expect(lab.page.get_by_text("3 points of “A” and “B”")).to_be_visible()
    lab.page.reload()
    expect(pad).to_have_attribute("data-points", "3")
    press(lab, "Undo")
    expect(lab.page.get_by_text("2 points of “A”")).to_be_visible()


def test_saved_work_opens_in_another_browser(lab, school):
    with_table(lab)
    follow(lab, "Tree")
    shown = lab.player().inner_text()
    lab.page.get_by_text("Save, open or forget").click()
    with lab.page.expect_download() as download:
        press(lab, "Save your work")
    saved = download.value.path().read_bytes()

    other = Lab(school.browser, lab.address)
    other.open("/?data=moons")
    other.page.get_by_text("Save, open or forget").click()
    other.upload("cut.zip", saved[:-30], ".st-key-fold-work")
    expect(other.page.get_by_text("“cut.zip” was not opened. It is damaged")).to_be_visible()
    other.upload("work.zip", saved, ".st-key-fold-work")
    is_intact(other)
    other.page.reload()
    expect(other.player()).to_have_text(shown, use_inner_text=True)
    assert other.faults() == []
    other.close()
