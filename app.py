"""Boundary Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from boundarylab.assets import ROUTES
from boundarylab.paths import SHELL
from boundarylab.server import lifespan

app = st.App(SHELL, routes=ROUTES, lifespan=lifespan)
