"""Reads the tree page's tables and panels."""

import html
import re

from tests.app_driver import at_rest, open_page, rerun, scenes


def uploaded(text, link=""):
    app = open_page("tree", f"data=upload&{link}")
    return rerun(app.sidebar.file_uploader[0].upload("mine.csv", text.encode()))


def tables(app):
    """Each table below the picture, as its columns by their headings."""
    found = []
    for node in app.main.get("html"):
        lines = [
            [
                " ".join(html.unescape(cell).split())
                for cell in re.findall("<t[hd].*?>(.*?)<", line, re.S)
            ]
            for line in re.findall("<tr.*?>(.*?)</tr>", node.proto.body, re.S)
        ]
        if lines:
            found.append({column[0]: list(column[1:]) for column in zip(*lines, strict=True)})
    return found


def numbers(cells):
    return [float(cell.replace("−", "-").replace(",", "").rstrip("%")) for cell in cells]


def panel(app, title, scene=0):
    shown = scenes(app)[scene]
    return next(each for each in shown["panels"] if at_rest(shown, each["title"]).startswith(title))


def score(app, label, scene=0):
    """A headline number in every frame."""
    found = next(each for each in scenes(app)[scene]["scores"] if each["label"].startswith(label))
    return numbers(value for (value,) in found["value"])


def diagram_words(app):
    marks = panel(app, "Tree")["marks"]
    return [text for mark in marks if mark["kind"] == "text" for text in mark["text"]]
