"""Runs one script again and again, each time as a new task."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

import playwright.async_api

from demo.shop import Shop
from demo.shop.store import BUYER
from sessiondesk import AsyncDesk, AsyncLease, AsyncTask, errors

from .login import Login, logged


@dataclass(frozen=True)
class Script:
    title: str
    steps: Callable[[Login, dict[str, str]], Coroutine[Any, Any, None]]
    lease: dict[str, Any]
    prefers_hosted: bool = False
    rest_seconds: float = 90


@dataclass
class Agent:
    name: str
    desk_url: str
    key: str = field(repr=False)
    shop: Shop
    hosted: bool
    pace: float

    def say(self, text: str) -> None:
        say(self.name, text)

    async def repeat(self, script: Script) -> None:
        async with AsyncDesk(self.desk_url, self.key) as desk:
            while True:
                try:
                    await self._run(desk, script)
                except* (errors.DeskError, playwright.async_api.Error) as stopped:
                    self.say(f"stopped: {_first(stopped)}")
                await asyncio.sleep(script.rest_seconds)

    async def _run(self, desk: AsyncDesk, script: Script) -> None:
        # Read each time, as from a password manager: the person may have changed it in a manual flow.
        account = {"email": BUYER, "password": self.shop.store.accounts[BUYER].password}
        async with (
            desk.task(script.title) as task,
            logged(await self._lease(task, script), self.say, self.pace) as login,
            asyncio.TaskGroup() as group,
        ):
            self.say(f'starts "{script.title}" ({"hosted" if login.lease.cdp_url else "reported"})')
            watch = group.create_task(login.until_ended())
            await script.steps(login, account)
            watch.cancel()

    async def _lease(self, task: AsyncTask, script: Script) -> AsyncLease:
        try:
            return await task.lease(self.shop.url, hosted=self.hosted and script.prefers_hosted, **script.lease)
        except errors.NoHost:
            return await task.lease(self.shop.url, **script.lease)


def say(who: str, text: str) -> None:
    # One write, since the shop's threads speak too.
    print(f"{who:>16}  {text}\n", end="", flush=True)


def _first(error: BaseException) -> str:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else str(error).partition("\n")[0]
