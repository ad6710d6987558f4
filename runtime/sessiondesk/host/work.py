"""What the desk tells a host to run. The desk states all of it each time, and the host makes it so."""

import re
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import unquote

from sessiondesk.addresses import Address
from sessiondesk.facts import READ_METHODS

Json = dict[str, Any]


@dataclass(frozen=True)
class SiteSpec:
    origin: str
    domain: str
    registered: bool
    recipe: Json

    def covers(self, address: Address) -> bool:
        """For writes, the gate decides this again with the Public Suffix List."""
        if address.origin == self.origin or address.origin in self.recipe.get("extra_origins", ()):
            return True
        return address.is_named and f".{address.host}".endswith(f".{self.domain}")

    def names_provider(self, address: Address) -> bool:
        return address.origin in self.recipe.get("identity_providers", ())

    def may_have_read_rule(self, address: Address) -> bool:
        """Errs towards yes. It only saves asking the gate, which knows how a rule's path is matched."""
        paths = [rule["path"] for rule in self.recipe.get("rules", ()) if rule["method"] in READ_METHODS]
        path = unquote(address.path).casefold()
        return any(all(part in path for part in _fixed_parts(each)) for each in paths)


@dataclass(frozen=True)
class LeaseSpec:
    id: str
    cdp_digest: str
    paused: bool


@dataclass(frozen=True)
class TakeOverSpec:
    id: str
    window: str
    lease: str | None
    ended: bool  # The desk waits to hear that the agents have the browser back.


@dataclass(frozen=True)
class SessionSpec:
    id: str
    site: SiteSpec
    user: str
    websockets: bool
    leases: dict[str, LeaseSpec]
    actions: dict[str, Json]  # Those that wait for a person or for their retry, and those just refused by a person.
    take_over: TakeOverSpec | None = None

    @classmethod
    def parse(cls, data: Json) -> Self:
        leases = {lease["id"]: LeaseSpec(lease["id"], lease["cdp_digest"], lease["paused"]) for lease in data["leases"]}
        actions = {action["id"]: action for action in data["actions"]}
        take_over = TakeOverSpec(**data["take_over"]) if data.get("take_over") else None
        return cls(data["id"], SiteSpec(**data["site"]), data["user"], data["websockets"], leases, actions, take_over)


def _fixed_parts(rule_path: str) -> list[str]:
    return re.split(r"[/*]|\{\w+\}|;[^/]*", unquote(rule_path.partition("?")[0]).casefold())
