"""A small picture of a scene: its first panel, without words and axes."""

from dataclasses import replace

from .marks import RING, Mark, Points, Text
from .scene import Chart, Scene, Space


def thumbnail(scene: Scene) -> Scene:
    panel = replace(scene.panels[0], title="", note="", legend=(), span=12, tall=1)
    if isinstance(panel, Chart | Space):
        panel = replace(panel, marks=[each for each in panel.marks if not _is_detail(each)])
    return Scene([_without_axes(panel) if isinstance(panel, Chart) else panel])


def _is_detail(mark: Mark) -> bool:
    """Words, and the rings that would hide the rows."""
    return isinstance(mark, Text) or (isinstance(mark, Points) and mark.hollow is RING)


def _without_axes(chart: Chart) -> Chart:
    layout = chart.figure["layout"] | {"margin": dict.fromkeys("lrtb", 0)}
    layout |= {name: layout[name] | {"visible": False} for name in ("xaxis", "yaxis")}
    traces = [each for each in chart.figure["data"] if each.get("mode") not in ("text", "none")]
    traces = [each | {"text": ""} for each in traces]
    return replace(chart, handles=(), figure=chart.figure | {"data": traces, "layout": layout})
