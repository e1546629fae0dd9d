"""The web console and its API: one more gateway. NiceGUI is imported only when it is served."""

import asyncio
from collections.abc import Callable
from importlib import import_module

from data.runtime import Runtime
from gateway.waiting import in_thread
from gateway.web.links import demo_link

__all__ = ["demo_link", "run"]


async def run(runtime: Runtime, *, wake: Callable[[], None], stop: asyncio.Event) -> None:
    """Serve until `stop` is set. `wake` tells the workers that a request is waiting."""
    server = await in_thread(lambda: import_module("gateway.web.server"))  # Telegram goes on meanwhile
    await server.serve(runtime, wake, stop)
