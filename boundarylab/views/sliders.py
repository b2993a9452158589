"""Sliders and the other live controls, as the browser takes them."""

from functools import lru_cache
from typing import Any

from boundarylab.locale import _
from boundarylab.locale.formats import number

from .blocks import Control, is_slider
from .settings import Number, Pick, Slider


def notches(setting: Number[Any] | Slider[Any]) -> tuple[Any, ...]:
    """The values that dragging reaches. Any value between them can be typed."""
    if isinstance(setting, Slider):
        return tuple(sorted(setting.values))
    if setting.typed:
        return setting.low, setting.high
    return _evenly(setting.low, setting.high, setting.step)


@lru_cache(maxsize=64, typed=True)
def _evenly(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + k * step, 10) for k in range(round((high - low) / step) + 1))


def slider_label(setting: Number[Any] | Slider[Any], value: Any) -> str:
    if isinstance(setting, Slider):
        return setting.wording(value)
    return setting.format % value if setting.format else number(value, 6)


def slider_spec(control: Control) -> dict[str, Any]:
    setting = control.setting
    assert isinstance(setting, Number | Slider | Pick)
    if isinstance(setting, Pick):
        kind, labels = "list", setting.names
    else:
        kind = "slider" if is_slider(control) else "box"
        offered = sorted({*notches(setting), control.value})
        labels = {each: slider_label(setting, each) for each in offered}
    values = list(labels)
    return {
        "kind": kind,
        "name": setting.name,
        "label": _(setting.label),
        "help": _(setting.help),
        "texts": list(map(setting.spell, values)),
        "labels": list(labels.values()),
        "at": values.index(control.value),
        "whole": isinstance(setting.default, int),
        "type_label": _("Type a value for: {label}", label=_(setting.label)),
        "refusal": _("Type {accepted}.", accepted=setting.accepts),
    }
