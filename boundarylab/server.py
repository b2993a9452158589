"""What the server process does for all visitors at once."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState
from threadpoolctl import threadpool_limits

SWEEP_SECONDS = 5


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    import_module("boundarylab.ui.sidebar")  # brings in numpy and pandas before the first visitor
    gc.freeze()  # what is loaded by now stays for good, so collections need not look at it
    sweeper = asyncio.create_task(_free_departed_visitors())
    # Each visitor has a thread; BLAS threads on top of those only fight over the same cores.
    with threadpool_limits(1):
        yield
    sweeper.cancel()


async def _free_departed_visitors() -> None:
    """Streamlit keeps expired sessions until it next lists them, and the last one for ever."""
    known: dict[str, AppSession] = {}
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        listed = Runtime.instance()._session_mgr.list_sessions()
        present = {each.session.id: each.session for each in listed}
        departed = known.keys() - present.keys()
        for name in departed:
            known[name].shutdown()
            known[name]._session_state = SessionState()  # clear() would leave widgets' callbacks
        known = present
        if departed:
            gc.collect()
