"""Many visitors on one server, each moving a slider about every three seconds."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from .browser import ANIMATED
from .driving import Server, serve
from .uploads import messy_csv
from .visitor import Visitor

PAUSE = 3.0
STAY = 60.0  # seconds until a visitor leaves and another takes the seat, where they do
ARRIVALS_A_SECOND = 12
LARGE_LINK = "data=moons&rows=500000&junk=150&degree=6"


@dataclass
class Class:
    name: str
    seats: int
    seconds: float  # timed once everyone has arrived
    lesson: str = ""
    table: bytes = b""  # one visitor in six uploads it, and nobody stays long
    answers: list[float] = field(default_factory=list)  # of visitors without a table
    megabytes: list[float] = field(default_factory=list)
    errors: int = 0
    seated: int = 0


def report(quick: bool) -> Iterator[str]:
    yield "| Class | Moves | Median | p95 | Errors | Memory, median of each fifth (MB) | Peak |"
    yield "|---|--:|--:|--:|--:|---|--:|"
    short, long = (20, 90) if quick else (30, 600)
    for each in (
        Class("300 visitors in one lesson", 300, short, lesson="rate"),
        *(
            Class(f"{seats} visitors with seeds of their own, over seven pages", seats, short)
            for seats in (40, 100)
        ),
        Class(
            "30 who come and go; one in six uploads 10,000 x 20", 30, long, table=messy_csv(10_000)
        ),
    ):
        with serve() as server:
            asyncio.run(_hold(server, each))
        median, p95 = 1000 * np.quantile(each.answers, [0.5, 0.95])
        memory = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(each.megabytes, 5))
        memory += f" | {max(each.megabytes):.0f}"
        figures = f"{len(each.answers):,} | {median:.0f} ms | {p95:.0f} ms | {each.errors}"
        yield f"| {each.name} ({each.seconds} s) | {figures} | {memory} |"


def report_memory(quick: bool) -> Iterator[str]:
    """Six visitors at once ask for the largest generated problem."""

    async def visit(server: Server, seed: int) -> None:
        async with Visitor(server.address, "regularization", 0, f"{LARGE_LINK}&seed={seed}"):
            pass

    async def crowd(server: Server) -> None:
        watcher = asyncio.create_task(_watch_memory(server, megabytes, 0.1))
        visits = asyncio.gather(*(visit(server, seed) for seed in range(6)))
        with suppress(TimeoutError):
            await asyncio.wait_for(visits, 60 if quick else 300)
        watcher.cancel()

    megabytes: list[float] = []
    with serve() as server:
        asyncio.run(crowd(server))
    yield f"Six visitors on `/regularization?{LARGE_LINK}`: a peak of {max(megabytes):,.0f} MB."


async def _hold(server: Server, group: Class) -> None:
    for page in ANIMATED:  # the first visit to a page warms it up
        async with Visitor(server.address, page, 0):
            pass
    tasks = [asyncio.create_task(_sit(server, seat, group)) for seat in range(group.seats)]
    async with asyncio.timeout(300):
        while group.seated < group.seats:
            for ended in (await asyncio.wait(tasks, timeout=0.5))[0]:
                ended.result()  # a seat is only ever given up by an error
    group.answers.clear()
    tasks.append(asyncio.create_task(_watch_memory(server, group.megabytes, 1)))
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*tasks), group.seconds)


async def _sit(server: Server, seat: int, group: Class) -> None:
    await asyncio.sleep(seat / ARRIVALS_A_SECOND)
    uploads = bool(group.table) and seat % 6 == seat // 6
    for turn in range(1000):
        seed = group.seats * turn + seat + 1
        # Uploaders sit seven apart, and must not all be on one page at a time.
        place = seat + seat // len(ANIMATED) + turn
        page = "" if group.lesson else ANIMATED[place % len(ANIMATED)]
        query = f"lesson={group.lesson}" if group.lesson else f"seed={seed}"
        # The first stays differ in length, so that visitors do not all leave at once.
        stay = STAY * (1 if turn else (seat + 1) / group.seats) if group.table else 1e9
        leaves = time.monotonic() + stay
        async with Visitor(server.address, page, seed, query) as visitor:
            if uploads:
                await visitor.upload(group.table)
            group.seated += not turn
            while time.monotonic() < leaves:
                await asyncio.sleep(PAUSE * visitor.random.uniform(0.7, 1.3))
                took = await visitor.move_a_slider(reach=99 if group.lesson else 2)
                group.answers += [took] * (not uploads)
                group.errors, visitor.errors = group.errors + visitor.errors, 0


async def _watch_memory(server: Server, megabytes: list[float], seconds: float) -> None:
    while True:
        megabytes.append(server.total(lambda each: each.memory_info().rss) / 2**20)
        await asyncio.sleep(seconds)
