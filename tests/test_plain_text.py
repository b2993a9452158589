"""Users' text stays text. These tests make that hard to get wrong on a new page."""

import ast

import pytest

from boundarylab.figures import axes
from boundarylab.figures.packing import plain_figure
from boundarylab.paths import HOME
from boundarylab.ui.text import literal

SOURCES = sorted([*(HOME / "boundarylab").rglob("*.py"), *(HOME / "pages").glob("*.py")])
# Elements whose first argument is read as Markdown, and those that no page should need.
MARKDOWN = {"markdown", "caption", "info", "warning", "error", "success", "toast", "title"}
MARKDOWN |= {"header", "subheader", "badge", "spinner", "expander", "popover", "button"}
MARKDOWN |= {"download_button", "toggle", "checkbox", "selectbox", "multiselect", "slider"}
MARKDOWN |= {"select_slider", "number_input", "text_input", "text_area", "file_uploader"}
FORBIDDEN = {"write", "table", "metric", "plotly_chart", "radio", "pills", "cache_data"}
# Functions that may pass a computed label, and why it holds no users' text.
VOUCHED = {
    "lesson_card.show": "Previous and Next",
    "row_form._field": "the label is made with literal()",
    "sidebar.suggest": "a built-in dataset's name",
    "tailoring.fold": "fixed words and counts",
    "upload.Shelf": "fixed words",
    "upload.busy": "fixed words",
    "views._download": "fixed words",
    "views.show_data": "a style sheet",
    "views.show_gallery": "Previous and Next",
    "views.show_lift": "a built-in dataset's name",
}


def streamlit_calls(path):
    for owner in ast.parse(path.read_text(encoding="utf-8")).body:
        for node in ast.walk(owner):
            match node:
                case ast.Call(func=ast.Attribute(value=ast.Name(id="st"), attr=name)):
                    yield f"{path.stem}.{getattr(owner, 'name', '')}", name, node


def is_safe(label):
    match label:
        case ast.Constant() | ast.Call(func=ast.Name(id="literal") | ast.Attribute(attr="literal")):
            return True
        case ast.JoinedStr(values=parts):
            return all(map(is_safe, parts))
        case ast.FormattedValue(value=value, format_spec=number_format):
            return number_format is not None or is_safe(value)
        case ast.IfExp(body=one, orelse=other):
            return is_safe(one) and is_safe(other)
    return False


def test_no_computed_text_reaches_an_element_that_reads_markdown():
    suspects = set()
    for path in SOURCES:
        for owner, name, call in streamlit_calls(path):
            computed = name in MARKDOWN and call.args and not is_safe(call.args[0])
            if computed or name in FORBIDDEN or (name == "html" and path.stem != "text"):
                suspects.add(owner)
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
