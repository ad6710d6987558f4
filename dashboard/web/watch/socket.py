"""The watch page's WebSocket, at the page's own address. It passes messages to and from the host, and reads none."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from django.db import Error, close_old_connections
from websockets import WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from dashboard.web.watch.watcher import Watcher
from sessions_app.core.errors import Refusal

Result = TypeVar("Result")

CHECK_SECONDS = 0.5
LONGEST_MESSAGE = 2**16
# The page loads itself again after the first, and tries to connect again after the second.
OUT_OF_DATE, TRY_AGAIN = 4000, 1013

_database = ThreadPoolExecutor(2, "watch")
# At lower levels the library logs headers and messages, and so what is typed.
_quiet = logging.getLogger(__name__)
_quiet.setLevel(logging.CRITICAL)


async def watch_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    if (watcher := Watcher.of(scope)) is None:
        return await send({"type": "websocket.close"})
    await send({"type": "websocket.accept"})
    code = TRY_AGAIN
    try:
        view = await _in_thread(watcher.view)
        async with connect(
            view.url, additional_headers=view.headers, proxy=None, compression=None, max_size=2**24, logger=_quiet
        ) as host:
            await _first_to_end(_inward(receive, host, watcher), _outward(host, send), _check(watcher))
    except Refusal:
        code = OUT_OF_DATE
    except (OSError, WebSocketException, Error):
        pass
    with suppress(OSError, RuntimeError):  # The page has gone first.
        await send({"type": "websocket.close", "code": code})
    return None


async def _inward(receive: Any, host: ClientConnection, watcher: Watcher) -> None:
    """Text is the person's input. Bytes only ask for the next picture."""
    while (event := await receive())["type"] == "websocket.receive":
        message = event.get("text") or event.get("bytes") or b""
        watcher.active |= isinstance(message, str)
        if len(message) <= LONGEST_MESSAGE:
            await host.send(message)


async def _outward(host: ClientConnection, send: Any) -> None:
    async for message in host:
        await send({"type": "websocket.send", "text" if isinstance(message, str) else "bytes": message})


async def _check(watcher: Watcher) -> None:
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        await _in_thread(watcher.check)


async def _first_to_end(*work: Any) -> None:
    tasks = [asyncio.create_task(each) for each in work]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _in_thread(query: Callable[[], Result]) -> Result:
    def run() -> Result:
        close_old_connections()
        return query()

    return await asyncio.get_running_loop().run_in_executor(_database, run)
