"""One HTML file that plays scenes from a disk, with no server and no network."""

import base64
import hashlib
import html
import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from .messages import language
from .packing import pack_scene, packet
from .scene import Scene
from .web_files import modules, web_file

_RELATIVE_IMPORT = re.compile(r'(?<= ")\.\.?/[^"]+\.js(?=";$)', re.MULTILINE)


class Origin(NamedTuple):
    """Where a saved file came from."""

    name: str = "boundary-lab"  # the file's, without its extension
    subject: str = ""  # the data and the target, in words


def page(
    title: str, parts: Iterable[tuple[Scene, int | None] | str], origin: Origin | None = None
) -> str:
    """The parts, from top to bottom.

    A scene comes with the frame at which it opens, or None to play once up to its home frame.
    A string is HTML and goes in as it is, so users' text in it must be escaped already.
    """
    origin = origin or Origin()
    body = "\n".join(part if isinstance(part, str) else _player(*part, origin) for part in parts)
    return f"""<!doctype html>
<html lang="{html.escape(language())}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<link rel="icon" href="data:,">
<style>{web_file("offline.css")}</style>
<script type="importmap">{_import_map()}</script>
<script type="module">import "lab/offline.js";</script>
<body>
{body}
"""


def _player(scene: Scene, frame: int | None, origin: Origin) -> str:
    """The packet is in base64, so no text in it can be taken for markup."""
    packed = pack_scene(scene)
    digest = hashlib.sha256(packed).hexdigest()[:16]
    cue = {
        "picture": "",
        "serial": 0,
        "digest": digest,
        "story": digest,
        "frame": int(scene.axis.home if frame is None else frame) % len(scene.axis.values),
        "pinned": frame is not None,
        "jump": 0,
        "scale": 1,
        **origin._asdict(),
    }
    return f'<div data-packet="{_base64(packet(cue, packed))}"></div>'


@cache
def _import_map() -> str:
    return import_map(modules())


def import_map(sources: Mapping[str, str]) -> str:
    """A page on a disk cannot import files, but it can import `data:` addresses."""
    imports = {}
    for name, source in sources.items():
        mapped = _with_mapped_imports(name, source)
        imports[f"lab/{name}"] = f"data:text/javascript;base64,{_base64(mapped.encode())}"
    return json.dumps({"imports": imports})


def _with_mapped_imports(name: str, source: str) -> str:
    """A `data:` module is in no folder, so it must import the others by their names in the map."""
    folder = f"lab/{posixpath.dirname(name)}"
    return _RELATIVE_IMPORT.sub(lambda path: posixpath.normpath(f"{folder}/{path[0]}"), source)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
