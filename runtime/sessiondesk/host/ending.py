"""After a session's end: logging out, proving it, and keeping the credential for the repeat checks."""

import asyncio
import time
from dataclasses import dataclass, field

from sessiondesk.host.cdp import CdpError
from sessiondesk.host.desk import Desk
from sessiondesk.host.session import HostedSession
from sessiondesk.proof import Finding, Proof
from sessiondesk.proof.findings import NEVER_OPENED, NEVER_SIGNED_IN, NOT_SIGNED_IN

KEPT_SECONDS = 65 * 60  # Just past the last repeat.


@dataclass
class Ended:
    proof: Proof | None = None
    finding: Finding | None = None
    untried: bool = False  # Nothing that could have signed it in ever left the browser.
    checks: int = 1
    busy: bool = True
    at: float = field(default_factory=time.monotonic)


class Endings:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._ended: dict[str, Ended] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._ended

    def begin(self, session: HostedSession) -> None:
        session.cut_off()
        self._ended[session.spec.id] = Ended()

    async def finish(self, session: HostedSession) -> None:
        key, ended = session.spec.id, self._ended[session.spec.id]
        try:
            ended.proof = await _take_credential(session)
            ended.untried = not session.login.attempted
        finally:
            await session.close()
        if ended.proof:
            await self._prove(key, ended)
        else:
            ended.busy = False
            await self.report_lost(key)

    async def report_lost(self, key: str) -> None:
        await self._desk.tell(f"/sessions/{key}/lost")

    async def check(self, key: str, checks: int, *, answered: bool) -> None:
        """The desk counts the proofs that it has asked for. It also shows whether the first answer reached it."""
        ended = self._ended.get(key)
        if ended is None:
            if not answered:
                await self._report(key, NEVER_OPENED)
        elif ended.busy:
            return
        elif ended.proof and checks > ended.checks:
            ended.checks, ended.busy = checks, True
            await self._prove(key, ended)
        elif ended.finding and (not answered or ended.finding.settled):
            await self._report(key, ended.finding)
        elif not answered:
            await self.report_lost(key)

    def forget_old(self) -> None:
        self._ended = {key: each for key, each in self._ended.items() if time.monotonic() - each.at < KEPT_SECONDS}

    async def _prove(self, key: str, ended: Ended) -> None:
        assert ended.proof
        try:
            ended.finding = await asyncio.to_thread(ended.proof.run)
            if ended.untried and ended.finding == NOT_SIGNED_IN:
                ended.finding = NEVER_SIGNED_IN
            if ended.finding.settled:
                ended.proof = None
            await self._report(key, ended.finding)
        finally:
            ended.busy = False

    async def _report(self, key: str, finding: Finding) -> None:
        await self._desk.tell(f"/sessions/{key}/proof", verdict=finding.verdict, detail=finding.detail)


async def _take_credential(session: HostedSession) -> Proof | None:
    """The browser goes offline first, so that no page can change the credential after it has been read."""
    await session.ready.wait()
    if not session.started:
        return None
    session.browser.go_offline()
    try:
        return Proof(session.login.site, await session.login.credential())
    except CdpError:
        return None
