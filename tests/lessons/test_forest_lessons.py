"""Each claim of the forest's lesson, checked on the page that it opens."""

import re

from tests.driver import headline, open_page


def errors(app):
    """Of the vote and of one tree alone, as shares of the test rows."""
    shown = headline(app)
    found = (re.search(rf"([\d.]+)% {name}", shown) for name in ("test accuracy", "one tree alone"))
    return [round(1 - float(each[1]) / 100, 3) for each in found]


def test_the_vote_beats_its_trees_but_cannot_cancel_shared_mistakes():
    app = open_page("forest", "lesson=vote")
    vote, alone = errors(app)
    assert "the vote of 100" in headline(app)
    assert (vote, round(1 / alone)) == (1 / 50, 9)
    assert errors(app.set("depth", 1))[0] == 1 / 5
