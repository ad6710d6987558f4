"""The part of a lease that concerns the login on the site: which tenant it acts as, and ending it with proof."""

from __future__ import annotations

import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from sessiondesk.client.operations import D, Remote, operation
from sessiondesk.client.records import Record, Session
from sessiondesk.client.wire import Wire
from sessiondesk.errors import AlreadyAnswered, WrongTenant

if TYPE_CHECKING:
    from sessiondesk.proof import Credential, Site


class Login(Remote[D]):
    session: Session
    site_tenant: str | None
    verify: ssl.SSLContext | bool = True  # how the site's certificate is checked, when the client itself asks the site
    _agent: Wire

    @operation
    async def recipe(self) -> Record:
        """The site's recipe, which is empty if it has none."""
        return Record(await self._agent.get(f"{self._path}/recipe"))

    @operation
    async def check_tenant(self, url: str, fields: object = (), *, credential: Credential | None = None) -> None:
        """Raise `WrongTenant` if a request carries a cached tenant. With `credential`, the site says which is current.

        `fields` is the body, as (name, value) pairs or parsed JSON. It stays in this process.
        """
        from sessiondesk import proof

        site = await self._site()
        if credential:
            current = await self._wire.driver.offload(partial(proof.site_tenant, site, credential))
        else:
            current = (await self._wire.get("/whoami"))["site_tenant"]
        if carried := proof.other_tenant(site.recipe, current, url, fields):
            raise _wrong_tenant(carried, current)
        require_same_tenant(self.site_tenant, current)

    @operation
    async def end(self, credential: Credential | None = None, *, close: Callable[[], Any] | None = None) -> Session:
        """End the session, and return it with its verdict.

        A host proves its own sessions. For a reported one, this logs `credential` out, calls `close` to destroy the
        browser, and replays the credential. Without a credential it only says that the browser is gone.
        """
        # First, so that a shared login which another task holds is refused before anything logs it out.
        self.session = Session(await self._agent.post(f"{self._path}/revoke", repeat="freely"))
        if self.session.hosted:
            await self._call(close)
            await Login.receipt(self)
        elif credential:
            await self._answer(*await self._prove(credential, close))
        else:
            await self._call(close)
            await self._answer("unverifiable", "The agent gave no credential to check.")
        return self.session

    @operation
    async def receipt(self, timeout: int = 25) -> Session:
        """The session as it is now. If a host is still checking it, wait up to `timeout` for the verdict."""
        self.session = Session(await self._agent.poll(self._path, timeout if self.session.hosted else 0))
        return self.session

    @property
    def _path(self) -> str:
        return f"/sessions/{self.session.id}"

    async def _site(self) -> Site:
        from sessiondesk.proof import Site

        return Site(self.session.site, await Login.recipe(self), verify=self.verify)

    async def _prove(self, credential: Credential, close: Callable[[], Any] | None) -> tuple[str, str]:
        from sessiondesk.proof import Proof

        proof = Proof(await self._site(), credential)
        await self._wire.driver.offload(proof.log_out)
        await self._call(close)
        return await self._wire.driver.offload(proof.check)

    async def _call(self, close: Callable[[], Any] | None) -> None:
        if close:
            await self._wire.driver.call(close)

    async def _answer(self, verdict: str, detail: str) -> None:
        with suppress(AlreadyAnswered):  # a holder answers once, and ending twice is a success
            answer = {"verdict": verdict, "detail": detail}
            self.session = Session(await self._agent.post(f"{self._path}/proof", answer, repeat="freely"))


def require_same_tenant(meant: str | None, current: str | None) -> None:
    if meant and current and meant.strip().casefold() != current.casefold():
        raise _wrong_tenant(meant, current)


def _wrong_tenant(meant: str, current: str | None) -> WrongTenant:
    detail = f"This was meant for {meant}, but the login acts as {current or 'a site tenant that is not known'}."
    return WrongTenant(detail, {"meant": meant, "current": current})
