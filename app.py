"""Boundary Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from boundarylab.paths import SHELL
from boundarylab.server import assets, live, tab
from boundarylab.server.upkeep import lifespan

app = st.App(SHELL, routes=[*assets.ROUTES, live.ROUTE, *tab.ROUTES], lifespan=lifespan)
