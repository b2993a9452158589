"""Mounts the browser-side parts, whose scripts are in `web/`."""

from typing import Any

import streamlit as st

from boundarylab.server.assets import script_address, web_file

_LOADER = """
const loaded = (window.boundaryLabLoaded ??= new Promise((onload, onerror) => {
  const script = Object.assign(document.createElement("script"), { src: "%s", onload, onerror });
  document.head.append(script);
}));
"""
_SOURCES: dict[str, str] = {}


def mount(script: str, key: str, data: Any, **callbacks: Any) -> Any:
    """Run the module `web/<script>.js`, in which `loaded` resolves once `BoundaryLab` exists."""
    if script not in _SOURCES:
        _SOURCES[script] = _LOADER % script_address() + web_file(f"{script}.js")
    # Plotly's styles do not reach into a shadow root.
    component = st.components.v2.component(script, js=_SOURCES[script], isolate_styles=False)
    return component(key=key, data=data, **callbacks)
