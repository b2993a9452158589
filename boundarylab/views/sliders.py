"""A slider as the browser's own control takes it."""

from functools import lru_cache
from typing import Any

from boundarylab.locale import _
from boundarylab.locale.formats import number

from .blocks import Control
from .settings import Number, Slider


def notches(setting: Number[Any] | Slider[Any]) -> tuple[Any, ...]:
    """The values that dragging reaches. Any value between them can be typed."""
    if isinstance(setting, Slider):
        return tuple(sorted(setting.values))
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
    assert isinstance(setting, Number | Slider)
    values = sorted({*notches(setting), control.value})
    return {
        "name": setting.name,
        "label": _(setting.label),
        "help": _(setting.help),
        "texts": list(map(setting.spell, values)),
        "labels": [slider_label(setting, each) for each in values],
        "at": values.index(control.value),
        "whole": isinstance(setting.default, int),
        "type_label": _("Type a value for: {label}", label=_(setting.label)),
        "refusal": _("Type {accepted}.", accepted=setting.accepts),
    }
