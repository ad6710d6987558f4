"""A lease with its windows, which ends with a logout and a proof however the script ends."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import httpx
from playwright.async_api import async_playwright

from sessiondesk import Action, AsyncLease
from sessiondesk.client.attempt import Attempt
from sessiondesk.client.drivers import Async
from sessiondesk.proof import Credential

from .windows import HostedWindow, ReportedWindow, Window


@dataclass
class Login:
    lease: AsyncLease
    window: Callable[[str], Awaitable[Window]]
    say: Callable[[str], None]
    pace: float

    async def pause(self, beats: int = 1) -> None:
        await asyncio.sleep(beats * self.pace)

    def action(self, kind: str, window: Window, path: str, **details: Any) -> Attempt[Async]:
        url = self.lease.session.site + path
        return self.lease.action(kind, url=url, window=window.name, method="POST", on_wait=self._asks, **details)

    def _asks(self, action: Action[Async]) -> None:
        self.say(f"waits for you to approve {action.kind}: {action.approval_url}")

    async def until_ended(self) -> None:
        """Raises `SessionEnded`. A script that is resting would not notice by itself."""
        while await self.lease.whoami():
            await asyncio.sleep(1)


@asynccontextmanager
async def logged(lease: AsyncLease, say: Callable[[str], None], pace: float) -> AsyncIterator[Login]:
    try:
        async with (_hosted if lease.cdp_url else _reported)(lease) as window:
            yield Login(lease, window, say, pace)
    finally:
        say(f"has ended its session: {lease.session.verdict}")


@asynccontextmanager
async def _hosted(lease: AsyncLease) -> AsyncIterator[Callable[[str], Awaitable[Window]]]:
    async with AsyncExitStack() as stack:
        stack.push_async_callback(lease.end)
        playwright = await stack.enter_async_context(async_playwright())
        context = (await playwright.chromium.connect_over_cdp(str(lease.cdp_url))).contexts[0]
        unused = list(context.pages)

        async def window(name: str) -> Window:
            return HostedWindow(name, lease, unused.pop() if unused else await context.new_page())

        yield window


@asynccontextmanager
async def _reported(lease: AsyncLease) -> AsyncIterator[Callable[[str], Awaitable[Window]]]:
    async with httpx.AsyncClient(base_url=lease.session.site, follow_redirects=True) as http:

        async def window(name: str) -> Window:
            return ReportedWindow(name, lease, http)

        try:
            yield window
        finally:
            await lease.end(Credential.from_jar(http.cookies, user_agent=http.headers["User-Agent"]))
