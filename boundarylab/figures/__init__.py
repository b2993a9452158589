"""Scenes for the player, built from engine results. Nothing here imports Streamlit."""
