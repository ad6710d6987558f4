"""Bearer keys and tokens. What a caller presented becomes `request.auth`."""

from typing import Generic, TypeVar

from django.http import HttpRequest
from ninja.security import HttpBearer

from dashboard.api.limits import too_many_writes
from sessions_app.core.errors import Forbidden
from sessions_app.core.keys import KeyKind, kind_of
from sessions_app.recovery.heartbeat import beat_for
from sessions_app.sessions.holders import Holder, holder_of_token, require_live
from sessions_app.tenants.agents import KeyHolder, key_holder

Who = TypeVar("Who")

NAMES = {KeyKind.AGENT: "an agent key", KeyKind.MANAGEMENT: "a management key", KeyKind.LEASE: "a lease token"}


class Call(HttpRequest, Generic[Who]):
    auth: Who


KeyCall = Call[KeyHolder]
LeaseCall = Call[Holder]
AnyCall = Call[KeyHolder | Holder]


def bearer_token(request: HttpRequest) -> str:
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return str(token.strip()) if scheme.lower() == "bearer" else ""


def identify(token: str) -> KeyHolder | Holder:
    if kind_of(token) == KeyKind.LEASE:
        return beat_for(require_live(holder_of_token(token)))
    return key_holder(token)


class Bearer(HttpBearer):
    def __init__(self, *kinds: KeyKind) -> None:
        super().__init__()
        self.kinds = kinds

    def __call__(self, request: HttpRequest) -> KeyHolder | Holder | None:
        token = bearer_token(request)
        return self.authenticate(request, token) if token else None

    def authenticate(self, request: HttpRequest, token: str) -> KeyHolder | Holder:
        caller = identify(token)
        if (given := kind_of(token)) not in self.kinds:
            wanted = " or ".join(NAMES[kind] for kind in self.kinds)
            raise Forbidden(f"This call takes {wanted}, and was given {NAMES[given]}.", code="wrong_credential")
        if refusal := too_many_writes(request, token):
            raise refusal
        return caller


agent_key = Bearer(KeyKind.AGENT)
management_key = Bearer(KeyKind.MANAGEMENT)
any_key = Bearer(KeyKind.AGENT, KeyKind.MANAGEMENT)
lease_token = Bearer(KeyKind.LEASE)
agent_key_or_lease = Bearer(KeyKind.AGENT, KeyKind.LEASE)
any_bearer = Bearer(*NAMES)
