"""Saving, opening and forgetting the visitor's work, and what their tab is told about it."""

from typing import Any

import streamlit as st

from boundarylab.locale import _
from boundarylab.locale.formats import quoted
from boundarylab.server.runs import Run
from boundarylab.visit.saved import open_saved, save
from boundarylab.visit.tab import tab_state
from boundarylab.visit.visit import Visit, new_work

from .files import download_button, file_input, open_file


def show_work_menu(visit: Visit) -> None:
    def saved() -> bytes:
        with Run(visit) as run:
            return save(visit, run)

    def receive(name: str, data: bytes) -> None:
        open_file(visit, name, lambda run: open_saved(visit, data, run))

    def forget() -> None:
        visit.forget_results()
        visit.take_up(new_work(visit.page.name))
        st.session_state["forgotten"] = True

    label = _("Save, open or forget")
    fold = st.expander(label, key="fold-work", type="compact", on_change="rerun")
    if fold.open:
        with fold:
            download_button(_("Save your work"), "boundary-lab.zip", saved)
            file_input(_("Open saved work, in place of this"), "saved", receive)
            help = _("Removes your files, drawing and settings from this tab and the server.")
            st.button(_("Forget everything"), help=help, icon=":material/delete:", on_click=forget)


def tab_data(visit: Visit) -> dict[str, Any]:
    """For web/tab/tab.js."""
    state = tab_state(visit)
    messages = {
        "restoring": _("Bringing back your work…"),
        "not_restored": _("Your work could not be brought back. Reload the page to try again."),
        "start_afresh": _("Start afresh"),
        "file_not_held": _(
            "This browser cannot hold {file}. You can work with it, but after a reload or a lost "
            "connection you will be asked for it again.",
            file=quoted("{file}"),
        ),
        "work_not_held": _(
            "This browser cannot hold your work, so a reload would lose it. Save it to a file."
        ),
        "dismiss": _("Dismiss"),
    }
    return {
        "settings": state.pop("settings"),  # apart, since the live channel sends newer ones
        "state": state,
        "forgotten": "forgotten" in st.session_state,
        "messages": messages,
    }
