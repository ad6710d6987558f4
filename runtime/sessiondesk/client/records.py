"""The desk's replies: dictionaries whose keys are also typed attributes, so that a newer desk's fields survive."""

from typing import TYPE_CHECKING, Any, Literal, TypedDict

Outcome = Literal["succeeded", "failed", "unknown"]
TaskOutcome = Literal["succeeded", "failed", "cancelled"]
Mode = Literal["isolated", "shared"]
Scope = Literal["session", "agent", "tenant"]
Tier = Literal["parallel", "serial", "denied"]


class Facts(TypedDict, total=False):
    """What a request will look like, for the gate to classify. Names only, never values."""

    fields: list[str] | None
    autocomplete: list[str] | None
    label: str | None
    graphql: dict[str, Any] | None


class ActionFacts(Facts, total=False):
    window: str | None
    fingerprint: str | None
    identity_provider: str | None


class Record(dict[str, Any]):
    if not TYPE_CHECKING:  # hidden, so that a type checker still catches a misspelt field

        def __getattr__(self, name):
            try:
                return self[name]
            except KeyError:
                raise AttributeError(name) from None


class Whoami(Record):
    """What the desk knows of a lease at this moment."""

    tenant: str
    user: str
    environment: str
    identity: str
    site: str
    site_tenant: str | None
    site_tenant_source: Literal["site", "claimed"] | None
    expires_at: str
    context: str
    may: list[str]
    paused: bool


class Session(Record):
    id: str
    site: str
    identity: str
    site_tenant: str | None
    person: str
    agent: str
    mode: Mode
    hosted: bool
    tasks: list[Record]
    expires_at: str
    state: Literal["live", "ended"]
    verdict: str | None
    verdict_detail: str | None

    @property
    def receipt(self) -> str:
        """The verdict of an ended session, in words for its person."""
        caution = "" if self.verdict == "verified_gone" else "The site may still have you signed in."
        return f"{self.verdict_detail or ''} {caution}".strip()


class Decision(Record):
    tier: Tier
    kind: str
    reason: str


class Note(Record):
    id: str
    text: str
