"""Serves plotly.js and the player as one script, so that nothing comes from another host."""

import gzip
import hashlib
import json
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

PLAYER_SCRIPTS = ("marks.js", "fields.js", "panels.js", "player.js", "save.js")


def web_file(name: str) -> str:
    return (files("boundarylab") / "web" / name).read_text(encoding="utf-8")


@cache
def script() -> bytes:
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    parts = (
        plotly,
        ";(() => {'use strict';",
        *map(web_file, PLAYER_SCRIPTS),
        f"element('style', '', document.head, {json.dumps(web_file('player.css'))});",
        "window.BoundaryLab = { Player, paintMarks };})();",
    )
    return "\n".join(parts).encode()


@cache
def script_address() -> str:
    """Relative, so it works behind a path prefix; it changes with the content, so it is cached."""
    return f"lab-script/{hashlib.sha256(script()).hexdigest()[:12]}.js"


@cache
def _compressed_script() -> bytes:
    return gzip.compress(script(), compresslevel=4)


def _serve(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_compressed_script(), media_type="text/javascript", headers=headers)


ROUTES = [Route("/{prefix:path}lab-script/{version}.js", _serve)]
