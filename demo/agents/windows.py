"""Two ways for a script to see the shop: a page in a hosted browser, or plain HTTP of its own."""

import html
import re
from dataclasses import dataclass
from typing import Protocol

import httpx
from playwright.async_api import Page

from sessiondesk import AsyncLease


class Window(Protocol):
    name: str

    async def open(self, path: str, kind: str = "view_page") -> None: ...

    async def submit(self, button: str, fields: dict[str, str]) -> None:
        """Fill in the open page's fields, and press the button with that id."""


@dataclass
class HostedWindow:
    """The host records what it reads, so the script reports nothing."""

    name: str
    lease: AsyncLease
    page: Page

    async def open(self, path: str, kind: str = "view_page") -> None:
        await self.page.goto(self.lease.session.site + path)

    async def submit(self, button: str, fields: dict[str, str]) -> None:
        for name, value in fields.items():
            await self.page.fill(f"[name={name}]", value)
        async with self.page.expect_navigation():
            await self.page.click(f"#{button}")


@dataclass
class ReportedWindow:
    name: str
    lease: AsyncLease
    http: httpx.AsyncClient
    source: str = ""

    async def open(self, path: str, kind: str = "view_page") -> None:
        async with self.lease.action(kind, url=self.lease.session.site + path, window=self.name):
            self.source = (await self.http.get(path)).text

    async def submit(self, button: str, fields: dict[str, str]) -> None:
        forms = re.findall(r'<form[^>]* action="([^"]+)">(.*?)</form>', self.source, re.DOTALL)
        action, form = next(each for each in forms if f'id="{button}"' in each[1])
        filled = {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)"[^>]* value="(.*?)"', form)}
        self.source = (await self.http.post(action, data=filled | fields)).raise_for_status().text
