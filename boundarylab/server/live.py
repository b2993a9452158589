"""The live channel: a websocket that redraws a visitor's page while a slider moves, with no rerun.

The browser sends JSON: {token, id, changes, digests, skipsTabs}. A change is {name, text} for a
slider, or {name, story, frame} for a player that has come to rest. Each request gets one packet in
answer, unless a newer request makes it stale. Progress comes as JSON text meanwhile.
"""

import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary, WeakValueDictionary

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from boundarylab.views.blocks import Picture, is_live
from boundarylab.views.data_settings import PANEL
from boundarylab.visit.visit import Visit

from .runs import find
from .spare_cores import HelpedRun, answer_elsewhere
from .updates import live_update, progress_words, story_of

LONGEST_REQUEST = 20_000  # characters
PROGRESS_SECONDS = 0.2
POLICY_VIOLATION, UNKNOWN_VISIT = 1008, 4404  # close codes

_VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()
_TOKENS: WeakKeyDictionary[Visit, str] = WeakKeyDictionary()
_MOVED: WeakKeyDictionary[Visit, float] = WeakKeyDictionary()
_THREADS = ThreadPoolExecutor(64, "live")  # most of them would only be waiting for a turn


def token_of(visit: Visit) -> str:
    """The secret that only this visitor's page is given, and that opens their channel."""
    if visit not in _TOKENS:
        _TOKENS[visit] = secrets.token_urlsafe(24)
        _VISITS[_TOKENS[visit]] = visit
    return _TOKENS[visit]


def visit_of(token: str) -> Visit | None:
    return _VISITS.get(token)


def moved_at(visit: Visit) -> float:
    """When the visitor last moved a slider, which makes any earlier run stale."""
    return _MOVED.get(visit, 0.0)


class _StaleError(Exception):
    """A newer request is waiting."""


class _Channel:
    def __init__(self, socket: WebSocket) -> None:
        self.socket, self.loop = socket, asyncio.get_running_loop()
        self.requests: list[dict[str, Any]] = []
        self.worker: asyncio.Task[None] | None = None
        self.is_closed = False

    def take(self, request: dict[str, Any]) -> None:
        self.requests.append(request)
        if self.worker is None or self.worker.done():
            self.worker = asyncio.create_task(self._answer_all())

    async def _answer_all(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the socket was closed meanwhile
            while self.requests:
                requests, self.requests = self.requests, []
                try:
                    answer = await self.loop.run_in_executor(_THREADS, self._answer, requests)
                except _StaleError:
                    continue
                except Exception:
                    await self.socket.close(POLICY_VIOLATION)  # the page then reruns instead
                    raise
                await (
                    self.socket.send_bytes(answer) if answer else self.socket.close(UNKNOWN_VISIT)
                )

    def _answer(self, requests: list[dict[str, Any]]) -> bytes | None:
        newest, due = requests[-1], monotonic() + PROGRESS_SECONDS
        if (visit := _VISITS.get(newest["token"])) is None:
            return None
        for change in (change for request in requests for change in request["changes"]):
            _apply(change, visit)
        if update := answer_elsewhere(visit, newest):
            return update

        def report(share: float | None) -> None:
            nonlocal due
            if self.requests or self.is_closed:
                raise _StaleError
            if monotonic() > due:
                due, note = (
                    monotonic() + PROGRESS_SECONDS,
                    {"share": share, "text": progress_words(share)},
                )
                asyncio.run_coroutine_threadsafe(self.socket.send_json(note), self.loop)

        with HelpedRun(visit, report) as run:
            screen = visit.show(run, newest["skipsTabs"]).finish()
            return live_update(screen, visit, newest["digests"], id=newest["id"])


def _apply(change: dict[str, Any], visit: Visit) -> None:
    """Only what the visitor's page shows can be changed, and only to what a link could say."""
    if "text" in change:
        if change["name"] == PANEL.name:
            visit.work.store.write(PANEL, change["text"] or None)
        control = find(visit, f"Control {change['name']}")
        if control and is_live(control):
            with suppress(ValueError):
                visit.operate(control, control.setting.parse(change["text"]))
                _MOVED[visit] = monotonic()
        return
    picture = find(visit, f"Picture {change['name']}")
    if isinstance(picture, Picture) and change["story"] == story_of(picture, visit):
        visit.rest(picture, change["frame"])


def _parsed(text: str) -> dict[str, Any]:
    match request := json.loads(text if len(text) <= LONGEST_REQUEST else ""):
        case {"token": str(), "id": int(), "digests": list(), "changes": list(changes)}:
            if all(map(_is_change, changes)):
                return request | {"skipsTabs": bool(request.get("skipsTabs"))}
    raise ValueError("not a request")


def _is_change(change: object) -> bool:
    match change:
        case {"name": str(), "text": text}:
            return isinstance(text, str)
        case {"name": str(), "story": str(), "frame": int()}:
            return True
    return False


async def _serve(socket: WebSocket) -> None:
    hosts = (socket.headers.get(name) for name in ("host", "x-forwarded-host"))
    if urlsplit(socket.headers.get("origin", "")).netloc not in filter(None, hosts):
        await socket.close(POLICY_VIOLATION)
        return
    await socket.accept()
    channel = _Channel(socket)
    try:
        async for text in socket.iter_text():
            channel.take(_parsed(text))
    except (ValueError, KeyError, RecursionError):
        await socket.close(POLICY_VIOLATION)
    finally:
        channel.is_closed = True


ROUTE = WebSocketRoute("/{prefix:path}lab-live", _serve)
