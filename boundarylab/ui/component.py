"""Mounts the browser-side parts, whose modules are in `web/`."""

from typing import Any

import streamlit as st

from boundarylab.figures.web_files import modules
from boundarylab.server.assets import folder_address


def mount(module: str, key: str, data: Any, **callbacks: Any) -> Any:
    """Run the default export of `web/<module>.js`."""
    export = f'export default lazyComponent("{folder_address()}", "{module}.js");'
    script = modules()["loader.js"] + export
    # Plotly's styles do not reach into a shadow root.
    component = st.components.v2.component(module, js=script, isolate_styles=False)
    return component(key=key, data=data, **callbacks)
