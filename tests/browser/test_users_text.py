"""Markup in a table's names shows as typed on every page and tab, and fetches nothing."""

import numpy as np

from boundarylab.topics import PAGES

BOLD, MATHS, CLASS, IMAGE = "<b>体重</b>", "a$b$", "R&D <5", "![](/x.png)"
INTERPRETED = """() => [...document.querySelectorAll('b, tspan[style], img')]
    .filter((each) => each.textContent === '体重' || each.src?.includes('x.png')).length"""


def test_markup_is_plain_text_everywhere(lab):
    rng = np.random.default_rng(0)
    rows = [
        f"{a:.2f},{b:.2f},{IMAGE if c > 0 else '*it*'},{CLASS if a + b + c > 0 else IMAGE}"
        for a, b, c in rng.normal(size=(80, 3))
    ]
    lab.open()
    lab.upload("odd.csv", "\n".join([f"{BOLD},{MATHS},{IMAGE},label", *rows]).encode())
    for title in (page.menu for page in PAGES.values() if page.dataset):
        lab.page.get_by_role("link", name=title, exact=True).click()
        lab.settle()
        seen = ""
        for tab in lab.page.get_by_role("tab").all_inner_texts():
            lab.tab(tab)
            seen += lab.page.get_by_test_id("stMain").text_content()
            assert lab.page.evaluate(INTERPRETED) == 0, (title, tab)
            assert lab.faults() == [], (title, tab)
        assert [text for text in (BOLD, MATHS, CLASS) if text not in seen] == [], title
    assert not any("x.png" in url for url in lab.requests)
