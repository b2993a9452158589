"""Users' text stays text. These tests make that hard to get wrong on a new page."""

import ast

import pytest

from boundarylab.figures import axes
from boundarylab.figures.packing import plain_figure
from boundarylab.paths import HOME
from boundarylab.ui.controls import literal

SOURCES = sorted((HOME / "boundarylab").rglob("*.py"))
# Blocks whose label Streamlit reads as Markdown.
LABELLED = {"Button", "Download", "Expander", "FileInput", "PageLink", "PasteBox"}
# Functions that may pass a computed label, and why it holds no users' text.
VOUCHED = {
    "logistic/views._race": "a run's number",
    "forest/views._gallery": "Earlier and Later trees",
    "logistic/views._lift": "a built-in dataset's name",
    "visit/visit._language_buttons": "a language's name",
    "topics/lessons._lessons": "a link to a lesson is shown as typed",
    "tree/views_pruning.pruning_tab": "the kinds of pruning",
    "visit/visit._header": "a built-in dataset's name",
}


def test_no_computed_text_reaches_a_label_that_is_read_as_markdown():
    suspects = set()
    for path in (each for each in SOURCES if each.parent.name != "ui"):
        for owner in ast.parse(path.read_text(encoding="utf-8")).body:
            for node in ast.walk(owner):
                match node:
                    case ast.Call(args=[ast.Call(ast.Name("_"), [ast.Constant()], []), *_]):
                        pass
                    case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in LABELLED:
                        suspects.add(f"{path.parent.name}/{path.stem}.{owner.name}")
    assert suspects == set(VOUCHED)


def test_everything_that_plotly_shows_is_escaped():
    figure = axes.figure(
        axes.axis("<b>体重</b>", (0, 1)),
        axes.named_axis("a$b$", ["R&D <5"]),
        [axes.hover([0], [0], ["<a href='x'>one</a>\ntwo"])],
    )
    plain = plain_figure(figure)
    assert plain["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;体重&lt;/b&gt;"
    assert plain["layout"]["yaxis"]["ticktext"] == ["R&amp;D &lt;5"]
    assert plain["data"][0]["hovertext"] == ["&lt;a href='x'&gt;one&lt;/a&gt;<br>two"]
    with pytest.raises(ValueError, match="hovertemplate"):
        plain_figure({"data": [{"hovertemplate": "%{x}"}]})


def test_a_label_cannot_close_its_own_code_span():
    assert literal("a`b``c\n![x](y)") == "``` a`b``c ![x](y) ```"
