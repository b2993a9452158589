"""The least that a Streamlit page can do in answer to a slider: the browser's yardstick."""

import streamlit as st

value = st.slider("Noise", 0.0, 1.0, 0.3, 0.05)
st.html(f'<p class="lab-title" data-scene="{value}">{value}</p>')
