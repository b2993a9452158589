"""The routes by which a browser tab fetches its copy of the files, and brings the work back.

A browser's room for large files is shared by its tabs and outlasts them. So the files go there
encrypted, and the key stays in the one tab's session storage.
"""

import json
import secrets
from contextlib import suppress

import streamlit as st
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from boundarylab.errors import DataError
from boundarylab.limits import MAX_SETTINGS_BYTES
from boundarylab.visit.tab import file_id, resume
from boundarylab.visit.visit import Visit

from .live import visit_of
from .runs import Run

NONCE_BYTES, TAG_BYTES, LENGTH_BYTES = 12, 16, 8
# A table and a test file, a newer one of each, rows to predict, a course and a previewed lesson.
MOST_FILES = 7
TOKEN_HEADER = "x-lab-token"


def _largest_file() -> int:
    return NONCE_BYTES + st.get_option("server.maxUploadSize") * 2**20 + TAG_BYTES


def _send_file(request: Request) -> Response:
    if visit := visit_of(request.headers.get(TOKEN_HEADER, "")):
        work, nonce = visit.work, secrets.token_bytes(NONCE_BYTES)
        for upload in work.uploads:
            if file_id(upload, work) == request.path_params["id"]:
                encrypted = AESGCM(bytes.fromhex(work.key)).encrypt(nonce, upload.data, None)
                return Response(nonce + encrypted, headers={"Cache-Control": "no-store"})
    return Response(status_code=404)


async def _receive_work(request: Request) -> Response:
    if (visit := visit_of(request.headers.get(TOKEN_HEADER, ""))) is None:
        return Response(status_code=404)
    size = int(request.headers.get("content-length", 0))
    if not 0 < size <= MOST_FILES * _largest_file() + MAX_SETTINGS_BYTES:
        return Response(status_code=413)
    with Run(visit) as run:
        try:
            await run_in_threadpool(run.reserve, 2 * size)
        except DataError as error:
            return Response(str(error), 507, media_type="text/plain")
        packet = memoryview(await request.body())
        try:
            await run_in_threadpool(_resume, visit, packet)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            return Response(status_code=400)
    return Response(status_code=204)


def _resume(visit: Visit, packet: memoryview) -> None:
    """A packet is a length, JSON text of that length, and the files one after another."""
    start = LENGTH_BYTES + int.from_bytes(packet[:LENGTH_BYTES], "little")
    if start > MAX_SETTINGS_BYTES:
        raise ValueError("too many settings")
    head = json.loads(bytes(packet[LENGTH_BYTES:start]))
    cipher, files = AESGCM(bytes.fromhex(head["state"]["key"])), {}
    for name, size in head["sizes"]:
        if not 0 <= size <= _largest_file():
            raise ValueError("too large a file")
        stored, start = packet[start : start + size], start + size
        with suppress(InvalidTag):  # a damaged file is asked for again, like a missing one
            files[name] = cipher.decrypt(stored[:NONCE_BYTES], stored[NONCE_BYTES:], None)
    resume(visit, head["state"], files, bool(head["isLink"]))


ROUTES = [
    Route("/{prefix:path}lab-tab/{id}", _send_file),
    Route("/{prefix:path}lab-tab", _receive_work, methods=["POST"]),
]
