"""Files in and out."""

import mimetypes
import secrets
from collections.abc import Callable

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from boundarylab.errors import DataError
from boundarylab.locale import _
from boundarylab.locale.formats import quoted
from boundarylab.server.runs import Run, find
from boundarylab.views.blocks import Download, FileInput, key_of
from boundarylab.visit.visit import Visit


def show_download(download: Download, visit: Visit) -> None:
    name = key_of(download)

    def build() -> bytes | str:
        with visit.speaking():
            current = find(visit, name)
            return current.build() if isinstance(current, Download) else b""

    download_button(download.label, download.file_name, build, download.disabled)


def download_button(
    label: str, file_name: str, build: Callable[[], bytes | str], disabled: bool = False
) -> None:
    # Streamlit names a file by its type, its name and samples of its content, so two nearly equal
    # files would share one address and one content. A secret in the type keeps each one apart.
    kind = mimetypes.guess_type(file_name)[0]
    st.download_button(
        label,
        build,
        file_name,
        f"{kind}; id={secrets.token_hex(16)}",
        key=f"download-{label}",
        on_click="ignore",
        icon=":material/download:",
        disabled=disabled,
    )


def show_file_input(box: FileInput, visit: Visit) -> None:
    def receive(name: str, data: bytes) -> None:
        box.slot.receive(visit.work.store, name, data)

    file_input(box.label, box.place, receive)


def file_input(label: str, place: str, receive: Callable[[str, bytes], None]) -> None:
    # A new key empties the box, so that the receiver alone holds the bytes.
    arrivals = f"arrivals-{place}"
    key = f"file-{place}-{st.session_state.setdefault(arrivals, 0)}"

    def received() -> None:
        if (file := st.session_state[key]) is not None:
            st.session_state[arrivals] += 1
            _release(file.file_id)
            receive(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=received)


def open_file(visit: Visit, name: str, take_up: Callable[[Run], None]) -> None:
    with Run(visit) as run:
        try:
            take_up(run)
        except DataError as error:
            visit.notices.append(
                _(
                    "{file} was not opened. {reason} Nothing changed.",
                    file=quoted(name),
                    reason=error,
                )
            )


def _release(file_id: str) -> None:
    """Streamlit would otherwise keep every file that a visitor ever sent, until they leave."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)
