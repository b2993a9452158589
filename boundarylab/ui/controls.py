"""A setting's control, as a Streamlit widget."""

import re
from collections.abc import Mapping
from typing import Any

import streamlit as st

from boundarylab.locale import _
from boundarylab.views.blocks import Control
from boundarylab.views.settings import Choice, Entry, Number, Pick, Picks, Slider, Switch
from boundarylab.visit.visit import Visit


def literal(text: str) -> str:
    """`text` for a widget's label, which is always Markdown: a code span shows it as typed."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def show_control(control: Control, visit: Visit) -> None:
    setting, value = control.setting, control.value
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
        "on_change": lambda: visit.change(control, st.session_state[key]),
    }
    match setting:
        case Number():
            widget: Any = st.number_input if setting.typed else st.slider
            limits = {"min_value": setting.low, "max_value": setting.high, "step": setting.step}
            widget(value=value, format=setting.format, **limits, **common)
        case Slider():
            # The widget tells values apart by their wording, so the value replaces a look-alike.
            values = {setting.wording(each): each for each in (*setting.values, value)}.values()
            st.select_slider(
                options=sorted(values), value=value, format_func=setting.wording, **common
            )
        case Choice() | Pick():
            # A drop-down's options are plain text; radio buttons would read them as Markdown.
            codes = list(options)
            st.selectbox(
                options=codes, index=codes.index(value), format_func=options.__getitem__, **common
            )
        case Picks():
            st.multiselect(
                options=list(options), default=value, format_func=options.__getitem__, **common
            )
        case Switch():
            st.toggle(value=value, **common)
        case Entry():
            st.text_input(value=value, placeholder=_("missing"), **common)
