"""Stopped writes that wait for their person: what each would send, and telling its page of the decision."""

import asyncio
import re
from base64 import b64decode
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sessiondesk.evidence.masking import CREDENTIALS
from sessiondesk.host.cdp import CdpError, Json
from sessiondesk.host.requests import Paused
from sessiondesk.host.windows import Window

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

MAX_FIELDS = 200
MAX_VALUE = 2_000
# Narrower than what storage masks: the person has to see the IBAN or the passenger that they approve.
SECRET_NAME = re.compile(
    rf"{CREDENTIALS}|token|otp|mfa|2fa|cv[vc]|credential|assertion|samlresponse|^code$"
    r"|(?<![a-z])(?:pass|pin|pw|p|csc|ssn)(?![a-z])",
    re.IGNORECASE,
)
SECRET_USE = re.compile(r"password|one-time-code|cc-csc")
CARD_NUMBER = re.compile(r"\d(?:[ -]?\d){12,18}")
DECISIONS = {
    "approved": "APPROVED: submit again",
    "rejected": "NOT SENT: The person rejected this.",
    "expired": "NOT SENT: The time for this approval ran out.",
    "cancelled": "NOT SENT: This request was cancelled.",
}


@dataclass
class Stopped:
    lease: str | None
    window: Window | None
    name: str
    values: Json
    screen: asyncio.Task[bytes]
    state: str = "awaiting_approval"
    latest: bool = True  # False once its window has tried that address again, and been told something newer.


class Waiting:
    """Values and screens stay in this process's memory, until the write is sent or refused."""

    def __init__(self, session: "HostedSession") -> None:
        self._session = session
        self._stopped: dict[str, Stopped] = {}

    def get(self, action: str) -> Stopped | None:
        return self._stopped.get(action)

    def note(self, request: Paused, action: str | None) -> None:
        """`action` is given if the request now waits for its person."""
        for each in self._stopped.values():
            each.latest &= (each.window, each.name) != (request.window, request.name)
        if action:
            screen = asyncio.create_task(self._photograph(request.window))
            self._stopped[action] = Stopped(request.lease, request.window, request.name, shown_values(request), screen)
            self.follow()

    def remove(self, action: str) -> None:
        self._stopped.pop(action, None)

    def follow(self) -> None:
        leases = self._session.spec.leases
        self._stopped = {key: each for key, each in self._stopped.items() if each.lease in leases}
        for key, action in self._session.spec.actions.items():
            if (stopped := self._stopped.get(key)) and stopped.state != action["state"]:
                stopped.state = action["state"]
                text = DECISIONS.get(stopped.state, "NOT SENT: This waits for the person's approval.")
                if stopped.latest:
                    self._session.badge.notify(stopped.window, stopped.name, f"{text} {action['note']}".strip())
                if stopped.state not in ("approved", "awaiting_approval"):
                    self.remove(key)

    async def _photograph(self, window: Window | None) -> bytes:
        if window is None:
            return b""
        params, page = {"format": "jpeg", "quality": 70}, window.seen_in
        try:
            shot = await self._session.browser.cdp.send("Page.captureScreenshot", params, page.session, limit=5)
        except CdpError:
            return b""
        return b64decode(shot["data"])


def shown_values(request: Paused) -> Json:
    """Read from the request itself and not from the page, which an agent could dress up."""
    secret = {each["name"] for each in request.inputs if each["secret"] or SECRET_USE.search(each["autocomplete"])}
    fields = request.lasting_fields
    shown = [{"name": name[:200], "value": masked(name, value, secret)} for name, value in fields[:MAX_FIELDS]]
    return {"fields": shown, "more": len(fields) - len(shown)}


def masked(name: str, value: str, secret: set[str]) -> str | None:
    """None for a secret. Of anything like a card number, the last four digits remain."""
    if value and (SECRET_NAME.search(name) or secret & {name, name.rpartition(".")[2]}):
        return None
    text = value[:MAX_VALUE] + ("…" if len(value) > MAX_VALUE else "")
    return CARD_NUMBER.sub(lambda card: f"•••• {card[0][-4:]}" if _passes_luhn(card[0]) else card[0], text)


def _passes_luhn(text: str) -> bool:
    digits = [int(character) for character in reversed(text) if character.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
