"""A setting's control, as a Streamlit widget."""

import re
from collections.abc import Mapping
from typing import Any

import streamlit as st

from boundarylab.locale import _
from boundarylab.server.runs import operate
from boundarylab.views.blocks import Control, is_live, key_of
from boundarylab.views.settings import Choice, Entry, Number, Pick, Picks, Switch
from boundarylab.views.sliders import slider_spec
from boundarylab.visit.screen import Screen
from boundarylab.visit.visit import Visit

from .component import mount


def literal(text: str) -> str:
    """`text` for a widget's label, which is always Markdown: a code span shows it as typed."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def show_control(control: Control, screen: Screen, visit: Visit) -> None:
    setting, value, name = control.setting, control.value, key_of(control)
    if is_live(control):
        mount("slider", f"slider-{setting.name}", slider_spec(control) | {"serial": screen.serial})
        return
    options: Mapping[Any, str] = {}
    if isinstance(setting, Choice):
        options = {code: _(label) for code, label in setting.options.items()}
    elif isinstance(setting, Pick | Picks):
        options = setting.names
    # A drop-down sends back the wording that it shows, so other wordings need another widget.
    scope = "*" if setting.shared else visit.page.name
    key = f"{scope}{hash(tuple(options.items()))}:{setting.name}"
    if st.session_state.get(key, value) != value:
        st.session_state[key] = value
    common: dict[str, Any] = {
        "label": literal(control.title) if control.title else _(setting.label),
        "label_visibility": "collapsed" if control.hide_label else "visible",
        "help": None if control.title else _(setting.help),
        "key": key,
        "on_change": lambda: operate(visit, name, st.session_state[key]),
    }
    match setting:
        case Number():
            limits = {"min_value": setting.low, "max_value": setting.high, "step": setting.step}
            st.number_input(value=value, format=setting.format, **limits, **common)
        case Choice() | Pick():
            # A drop-down's options are plain text; radio buttons would read them as Markdown.
            codes = list(options)
            st.selectbox(
                options=codes, index=codes.index(value), format_func=options.__getitem__, **common
            )
        case Picks():
            common["placeholder"] = _("Choose options")
            st.multiselect(
                options=list(options), default=value, format_func=options.__getitem__, **common
            )
        case Switch():
            st.toggle(value=value, **common)
        case Entry():
            st.text_input(value=value, placeholder=_(setting.placeholder), **common)
