"""The Streamlit side: settings, controls, text, and the player."""
