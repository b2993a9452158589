"""A small picture of each lesson, cut from the scene that it opens with."""

from dataclasses import replace
from functools import cache

from boundarylab.figures.marks import Text
from boundarylab.figures.packing import pack_scene
from boundarylab.figures.scene import Chart, Scene, Space
from boundarylab.views.blocks import Picture

from .visit import Visit


@cache
def thumbnail(lesson: str) -> tuple[bytes, int]:
    """The first panel without its words and axes, packed, and the frame to show."""
    visit = Visit()
    visit.begin_lesson(lesson, {})
    for picture in visit.show().finish().shown:
        if isinstance(picture, Picture):
            panel = replace(picture.scene.panels[0], title="", note="", legend=(), span=12, tall=1)
            if isinstance(panel, Chart | Space):
                panel = replace(panel, marks=[m for m in panel.marks if not isinstance(m, Text)])
            if isinstance(panel, Chart):
                panel = _without_axes(panel)
            return pack_scene(Scene([panel])), picture.frame
    return pack_scene(Scene([])), 0


def _without_axes(chart: Chart) -> Chart:
    layout = chart.figure["layout"] | {"margin": dict.fromkeys("lrtb", 0)}
    layout |= {name: layout[name] | {"visible": False} for name in ("xaxis", "yaxis")}
    traces = [each for each in chart.figure["data"] if each.get("mode") not in ("text", "none")]
    return replace(chart, figure=chart.figure | {"data": traces, "layout": layout})
