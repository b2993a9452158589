"""One visitor's way through the pages, for Streamlit, notebooks and tests alike."""
