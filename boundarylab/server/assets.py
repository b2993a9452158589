"""Serves the player's modules, plotly.js and QR codes, so that nothing comes from another host."""

import gzip
import hashlib
import io
from functools import cache

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from boundarylab.figures import offline
from boundarylab.figures.web_files import modules


@cache
def _files() -> dict[str, str]:
    """All that can be asked for. "Save" adds its scene to the empty page."""
    return modules() | {"offline.html": offline.page("", [])}


@cache
def _version() -> str:
    return hashlib.sha256("".join(_files().values()).encode()).hexdigest()[:12]


def folder_address() -> str:
    """Relative, so it works behind a path prefix; it changes with the content, so it is cached."""
    return f"lab-web/{_version()}"


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_files()[name].encode(), compresslevel=4)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _files():
        return Response(status_code=404)
    current = request.path_params["version"] == _version()
    headers = {
        "Content-Encoding": "gzip",
        "Cache-Control": "public, max-age=31536000, immutable" if current else "no-store",
    }
    media_type = "text/javascript" if name in modules() else "text/html"
    return Response(_compressed(name), media_type=media_type, headers=headers)


def _qr_code(request: Request) -> Response:
    image = io.BytesIO()
    try:
        code = segno.make_qr(request.query_params.get("link", ""), error="l")
    except segno.DataOverflowError:
        return Response(status_code=414)
    code.save(image, "svg", light="white", omitsize=True)
    return Response(image.getvalue(), media_type="image/svg+xml")


# `attempt` only gives web/loader.js a new address to try after a failed request.
ROUTES = [
    Route("/{prefix:path}lab-web/{version}/{attempt:int}/{name:path}", _serve),
    Route("/{prefix:path}lab-qr", _qr_code),
]
