"""The live channel's guards, on a server of the test's own."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.driving import serve
from benchmarks.visitor import Visitor


@pytest.fixture(scope="module")
def address():
    with serve() as server:
        yield server.address


def run(coroutine):
    # Playwright may have this thread's event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result(60)


def test_a_change_reaches_only_its_own_visitor_and_is_checked_as_a_link_is(address):
    async def visit():
        async with Visitor(address, "", 0) as one, Visitor(address, "", 0) as other:
            good = {"name": "rate", "text": "0.37"}
            bad = [("rate", "-1"), ("steps", "nan"), ("data", "iris"), ("unknown", "1")]
            mine = await one.request(good, *({"name": name, "text": text} for name, text in bad))
            return [dict(parse_qsl(each["query"])) for each in (mine, await other.request())]

    mine, theirs = run(visit())
    assert theirs["rate"] == "0.5" and mine == theirs | {"rate": "0.37"}


@pytest.mark.parametrize("origin", [None, "http://elsewhere.example", "null"])
def test_another_origin_is_refused(address, origin):
    with pytest.raises(InvalidStatus):
        run(Visitor(address, "", 0).connect("lab-live", origin=origin))


@pytest.mark.parametrize(
    "request_",
    ["[", "[]", '{"token": "guess", "id": 1, "digests": [], "changes": []}', "0" * 30_000, b"\0"],
    ids=["broken", "no request", "unknown token", "too long", "bytes"],
)
def test_a_bad_request_gets_nothing_but_a_closed_channel(address, request_):
    async def ask():
        async with await Visitor(address, "", 0).connect("lab-live", origin=address) as socket:
            await socket.send(request_)
            await socket.recv()

    with pytest.raises(ConnectionClosed):
        run(ask())
