"""The Streamlit side: it shows a view's blocks, and turns what a visitor does into changes."""
