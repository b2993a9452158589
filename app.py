"""Boundary Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from boundarylab.paths import SHELL
from boundarylab.server.assets import ROUTES
from boundarylab.server.upkeep import lifespan

app = st.App(SHELL, routes=ROUTES, lifespan=lifespan)
