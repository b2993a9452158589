"""Streamlit's own English, which no argument reaches, covered by a style sheet."""

import json

from boundarylab.limits import MAX_MEGABYTES
from boundarylab.locale import ENGLISH, _, catalogue

SIZE = "0.875rem"  # Streamlit's small text


def streamlit_words() -> str:
    if catalogue() is ENGLISH:
        return ""
    words = {
        '[data-testid="stFileUploaderDropzone"] button p': _("Upload"),
        '[data-testid="stFileUploaderDropzoneInstructions"] span': _(
            "Up to {size} MB", size=MAX_MEGABYTES
        ),
        '[role="listbox"][data-empty] span': _("No results"),
        '[data-key="__select_all__"] > div': _("Select all"),
        '[data-key="__select_matches__"] > div': _("Select the matches"),
        '[data-testid="stTopNavSection"] p': _("More"),
        '[data-testid="stMainMenuItem-theme-System"]': _("System"),
        '[data-testid="stMainMenuItem-theme-Light"]': _("Light"),
        '[data-testid="stMainMenuItem-theme-Dark"]': _("Dark"),
        '[data-testid="stMainMenuItem-print"] [data-testid]': _("Print"),
        '[data-testid="stMainMenuItem-recordScreencast"] [data-testid]': _("Record screen"),
        ':is([data-testid="stTextInput"], [data-testid="stNumberInput"]) '
        '[data-testid="InputInstructions"]:not(:empty)': _("Press Enter to apply"),
    }
    covers = (
        f"{place}, {place} > span:not(:has(*)) {{ font-size: 0 !important; }}"
        f"{place}::after {{ content: {json.dumps(text, ensure_ascii=False)}; font-size: {SIZE}; }}"
        for place, text in words.items()
    )
    # A text area's hint names a key that differs between systems, and leaving the box does as well.
    hint = '[data-testid="stTextArea"] [data-testid="InputInstructions"] { display: none; }'
    return "".join(covers) + hint
