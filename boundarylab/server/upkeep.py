"""What the server process does for all visitors at once."""

import asyncio
import ctypes
import gc
import logging
import platform
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pyarrow
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState
from threadpoolctl import threadpool_limits

from .network import announce_classroom, network_addresses
from .options import served_course

SWEEP_SECONDS = 15  # a sweep that frees someone ends in a full collection
SWITCH_SECONDS = 0.0005  # the longest that heavy work keeps the interpreter from light work
# A full collection holds up a whole class for 0.1 s, and finds little, as results hold no cycles.
FULL_COLLECTION_INTERVAL = 300  # in lesser collections; Python's own is 10
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_ARENA_MAX = -8


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    if GLIBC:
        # Every rerun is a new thread, and a heap for each would keep its own peak of freed memory.
        GLIBC.mallopt(M_ARENA_MAX, 1)
    MultiPartParser.spool_max_size = sys.maxsize  # or a large upload passes through the disk
    # Streamlit would ask other hosts for this machine's addresses, to compare with an origin.
    own = next(iter(network_addresses()), None)
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: own)
    sys.setswitchinterval(SWITCH_SECONDS)
    served_course()
    announce_classroom()
    gc.freeze()  # what is loaded by now stays for good, so collections need not look at it
    gc.set_threshold(*gc.get_threshold()[:2], FULL_COLLECTION_INTERVAL)
    sweeper = asyncio.create_task(_keep_sweeping())
    # Each visitor has a thread; BLAS threads on top of those only fight over the same cores.
    with threadpool_limits(1):
        yield
    sweeper.cancel()


async def _keep_sweeping() -> None:
    known: dict[str, AppSession] = {}
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        try:
            known = _free_departed_visitors(known)
        except Exception:  # nobody awaits this task, so it would end in silence
            logging.getLogger(__name__).exception("Departed visitors could not be freed.")


def _free_departed_visitors(known: dict[str, AppSession]) -> dict[str, AppSession]:
    """Streamlit keeps expired sessions until it next lists them, and the last one for ever."""
    manager = Runtime.instance()._session_mgr
    present = {each.session.id: each.session for each in manager.list_sessions()}
    departed = known.keys() - present.keys()
    for name in departed:
        known[name].shutdown()
        known[name]._session_state = SessionState()  # clear() would leave widgets' callbacks
    for name, session in present.items():
        # A visitor who may yet reconnect keeps the upload, but not what can be computed again.
        if not manager.is_active_session(name) and "visit" in session.session_state:
            session.session_state["visit"].forget_results()
    if departed:
        _release_memory()
    return present


def _release_memory() -> None:
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if GLIBC:
        GLIBC.malloc_trim(0)
