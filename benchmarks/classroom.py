"""Thirty visitors on one server, each moving a control every three seconds."""

import asyncio
import time
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil

from .browser import ANIMATED
from .driving import Server, serve
from .uploads import messy_csv
from .visitor import Visitor

SEATS = 30
PAUSE = 3.0
STAY = 60.0  # seconds until a visitor leaves and another takes the seat, where they do


@dataclass
class Tally:
    answers: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    errors: int = 0


def report(quick: bool) -> Iterator[str]:
    yield "| Scenario | Reruns | Median | p95 | Errors | Server memory, peak of each fifth (MB) |"
    yield "|---|--:|--:|--:|--:|---|"
    short, long = (30, 0) if quick else (60, 600)
    for name, seconds, options in (
        ("30 visitors", short, {}),
        ("The same, while one grows forests on 100,000 rows", short, {"forester": True}),
        ("Each leaves after a minute; one in six uploads 10,000 x 20", long, {"churn": True}),
    ):
        if seconds:
            with serve() as server:
                tally = asyncio.run(_hold_class(server, seconds, **options))
            median, p95 = 1000 * np.quantile(tally.answers, [0.5, 0.95])
            memory = ", ".join(f"{max(part):.0f}" for part in np.array_split(tally.megabytes, 5))
            figures = f"{len(tally.answers):,} | {median:.0f} ms | {p95:.0f} ms | {tally.errors}"
            yield f"| {name} ({seconds} s) | {figures} | {memory} |"


async def _hold_class(
    server: Server, seconds: float, forester: bool = False, churn: bool = False
) -> Tally:
    for page in ANIMATED:  # the first visit to a page imports it
        async with Visitor(server.address, page, 0):
            pass
    tally, table = Tally(), messy_csv(10_000)
    jobs: list[Coroutine[Any, Any, None]] = [_watch_memory(server, tally)]
    if forester:
        jobs.append(_grow_forests(server, messy_csv(100_000), tally))
    jobs += [_sit(server, seat, tally, table if churn else None) for seat in range(SEATS)]
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*jobs), seconds)
    return tally


async def _sit(server: Server, seat: int, tally: Tally, table: bytes | None) -> None:
    await asyncio.sleep(PAUSE * seat / SEATS)
    for turn in range(1000):
        page = ANIMATED[(seat + turn) % len(ANIMATED)]
        # The first stays are cut short, so that visitors do not all leave at once.
        leaves = time.monotonic() + (STAY * (1 if turn else (seat + 1) / SEATS) if table else 1e9)
        async with Visitor(server.address, page, SEATS * turn + seat) as visitor:
            if table and turn and seat % 6 == seat // 6:
                await visitor.upload(table)
            while time.monotonic() < leaves:
                await asyncio.sleep(PAUSE * visitor.random.uniform(0.7, 1.3))
                tally.answers.append(await visitor.move_a_slider())
                tally.errors, visitor.errors = tally.errors + visitor.errors, 0


async def _grow_forests(server: Server, table: bytes, tally: Tally) -> None:
    async with Visitor(server.address, "forest", SEATS) as visitor:
        await visitor.upload(table)
        for _ in range(1000):
            await visitor.move_a_slider()
            tally.errors, visitor.errors = tally.errors + visitor.errors, 0


async def _watch_memory(server: Server, tally: Tally) -> None:
    process = psutil.Process(server.pid)
    while True:
        tally.megabytes.append(process.memory_info().rss / 2**20)
        await asyncio.sleep(1)
