"""All that differs between the blocking and the asyncio client.

Operations are written once, as coroutines that await only their driver. `Async` hands them to the event loop. `Sync`
blocks wherever it is awaited, so a coroutine that it drives never suspends and needs no loop.
"""

import inspect
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, cast

import httpx

T = TypeVar("T")
Beat = Callable[[], Coroutine[Any, Any, bool]]


class Sync:
    def __init__(self, http: httpx.Client) -> None:
        self.http = http

    def run(self, operation: Coroutine[Any, Any, T]) -> T:
        try:
            operation.send(None)
        except StopIteration as done:
            return cast(T, done.value)
        raise RuntimeError("An operation awaited something other than its driver.")

    async def send(self, request: httpx.Request) -> httpx.Response:
        return self.http.send(request)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call one of the user's functions."""
        if inspect.iscoroutinefunction(function):
            raise TypeError("An async function needs AsyncDesk.")
        return function(*arguments)

    async def offload(self, blocking: Callable[[], T]) -> T:
        return blocking()

    def every(self, seconds: float, beat: Beat) -> Callable[[], object]:
        """Repeat `beat` in the background while it returns true. Returns the function that stops it."""
        stopped = threading.Event()

        def repeat() -> None:
            while not stopped.wait(seconds) and self.run(beat()):
                pass

        threading.Thread(target=repeat, name="sessiondesk-heartbeat", daemon=True).start()
        return stopped.set

    async def close(self) -> None:
        self.http.close()


class Async:
    def __init__(self, http: httpx.AsyncClient) -> None:
        import asyncio  # here, so that blocking scripts and commands start without it

        self.asyncio = asyncio
        self.http = http

    def run(self, operation: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
        return operation

    async def send(self, request: httpx.Request) -> httpx.Response:
        return await self.http.send(request)

    async def sleep(self, seconds: float) -> None:
        await self.asyncio.sleep(seconds)

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        result = function(*arguments)
        return await result if inspect.isawaitable(result) else result

    async def offload(self, blocking: Callable[[], T]) -> T:
        return await self.asyncio.to_thread(blocking)

    def every(self, seconds: float, beat: Beat) -> Callable[[], object]:
        async def repeat() -> None:
            await self.sleep(seconds)
            while await beat():
                await self.sleep(seconds)

        stop: Callable[[], object] = self.asyncio.create_task(repeat()).cancel
        return stop

    async def close(self) -> None:
        await self.http.aclose()
