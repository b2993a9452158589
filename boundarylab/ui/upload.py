"""A visitor's own file, which lives in their session and nowhere else."""

from dataclasses import dataclass

import streamlit as st

from ..errors import DataError
from ..tables import Table, read_table
from . import text
from .data_settings import DATA, UPLOAD


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    table: Table


def current_upload() -> Upload | None:
    return st.session_state.get("upload")


def uploader() -> None:
    st.file_uploader("Upload a table", key="file", on_change=_receive)
    if problem := st.session_state.pop("upload_problem", None):
        text.say(problem, "error")


def _receive() -> None:
    if (file := st.session_state["file"]) is None:
        return
    try:
        table = read_table(file.getvalue(), file.name)
    except DataError as error:
        st.session_state["upload_problem"] = str(error)
        return
    awaited = DATA.get() == UPLOAD and current_upload() is None
    st.session_state["upload"] = Upload(file.name, table)
    if not awaited:  # a link that asked for this file keeps its settings
        DATA.set(UPLOAD)
