"""Reads the tree page's tables and panels."""

from tests.driver import at_rest, numbers, open_page, scenes


def uploaded(text, link=""):
    app = open_page("tree", f"data=upload&{link}")
    return app.upload(text)


def panel(app, title, scene=0):
    shown = scenes(app)[scene]
    return next(each for each in shown["panels"] if at_rest(shown, each["title"]).startswith(title))


def score(app, label, scene=0):
    """A headline number in every frame."""
    found = next(each for each in scenes(app)[scene]["scores"] if each["label"].startswith(label))
    return numbers(value for (value,) in found["value"])


def diagram_words(app):
    parts = "question", "prediction", "rows", "answer", "folded"
    return [node[part] for node in panel(app, "Tree")["nodes"] for part in parts]
