"""Everything the client raises: one exception for each of the desk's refusals, and one for each way an action stops."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from sessiondesk.client.action import Action


class DeskError(Exception):
    """The base of every exception here. `action` is the action it concerns, if there is one."""

    code = "error"
    action: Action[Any] | None = None
    retry_after: int | None = None


class NotConfigured(DeskError):
    """The desk's address or the key is missing or malformed."""

    code = "not_configured"


class Unreachable(DeskError):
    """The desk gave no usable answer. Raised on entering an action, it means that the block did not run."""

    code = "unreachable"


class Stopped(DeskError):
    """An action will not run now. Its block was not entered."""

    action: Action[Any]

    def __init__(self, message: str, action: Action[Any]) -> None:
        super().__init__(message)
        self.action = action


class Denied(Stopped):
    """No agent may do this. The person can, at `handover_url`; `action.wait_for_manual_flow()` waits for them."""

    code = "denied"

    @property
    def handover_url(self) -> str | None:
        return self.action.handover_url


class Rejected(Stopped):
    """The person said no, and `note` may say why."""

    code = "rejected"

    @property
    def note(self) -> str:
        return self.action.note or ""


class Expired(Stopped):
    """Nobody approved the action in time, or the approval was not used in time."""

    code = "expired"


class Cancelled(Stopped):
    """The action was withdrawn, or its approval became void."""

    code = "cancelled"


class StillWaiting(Stopped):
    """The caller's `timeout` passed first. The request stands: wait again, or withdraw it."""

    code = "still_waiting"


class Refusal(DeskError):
    """The desk refused a call. `problem` is its whole RFC 9457 reply."""

    by_code: ClassVar[dict[str, type[Refusal]]] = {}

    def __init_subclass__(cls, code: str) -> None:
        cls.code = code
        cls.by_code[code] = cls

    def __init__(self, detail: str, problem: Mapping[str, Any] | None = None) -> None:
        super().__init__(detail)
        self.problem = dict(problem or {})
        self.code = self.problem.get("code", self.code)
        self.status: int | None = self.problem.get("status")
        self.field: str | None = self.problem.get("field")

    @classmethod
    def from_problem(cls, problem: Mapping[str, Any]) -> Refusal:
        return cls.by_code.get(problem["code"], Refusal)(problem.get("detail") or problem["code"], problem)


class TenantMixUp(Refusal, code="tenant_mix_up"):
    """The login is not where the caller believed it to be."""

    @property
    def meant(self) -> str | None:
        return self.problem.get("meant")

    @property
    def current(self) -> str | None:
        return self.problem.get("current")


class StaleContext(TenantMixUp, code="stale_context"):
    """The site tenant was switched since the caller last looked. Call `whoami`, and decide again."""


class WrongTenant(TenantMixUp, code="wrong_tenant"):
    """The login acts as another site tenant than the one that the caller named."""


class Unauthenticated(Refusal, code="unauthenticated"):
    """The key or token is unknown, or has been revoked."""


class WrongEnvironment(Refusal, code="wrong_environment"):
    """The key or token belongs to another environment."""


class SessionEnded(Refusal, code="session_ended"):
    """The lease is over: its session ended or expired, or its task finished."""


class Forbidden(Refusal, code="forbidden"):
    """The key's holder may not do this."""


class WrongCredential(Refusal, code="wrong_credential"):
    """The call needs another kind of key or token."""


class AgentPaused(Refusal, code="agent_paused"):
    """The person has paused this agent."""


class OutsidePurpose(Refusal, code="outside_purpose"):
    """The lease's `may` does not include this kind of write."""


class OutsideSite(Refusal, code="outside_site"):
    """The address is not part of the session's site."""


class SiteBarred(Refusal, code="site_barred"):
    """The person revoked this task's session on the site, so the task cannot open another."""


class JoinPending(Refusal, code="join_pending"):
    """The person has not yet let this task join the shared session."""


class ForeignWindow(Refusal, code="foreign_window"):
    """The window belongs to another lease."""


class NotFound(Refusal, code="not_found"):
    """There is no such thing, or it is somebody else's."""


class NotApproved(Refusal, code="not_approved"):
    """The action has no approval in force."""


class ObjectBusy(Refusal, code="object_busy"):
    """Another action on the same business object goes first."""


class ObjectChanged(Refusal, code="object_changed"):
    """Another window wrote to the object. Look again, then enter `action` again or ask anew."""


class AlreadyStarted(Refusal, code="already_started"):
    """The approval has been used."""


class DetailsChanged(Refusal, code="details_changed"):
    """The details differ from those that the person approved."""


class TaskFinished(Refusal, code="task_finished"):
    """The task is over."""


class SessionShared(Refusal, code="session_shared"):
    """Another task holds the session, so this one cannot end it."""


class AlreadyAnswered(Refusal, code="already_answered"):
    """A different answer is already on record."""


class StillLive(Refusal, code="still_live"):
    """The session has to end first."""


class NotStarted(Refusal, code="not_started"):
    """The action never started, so it has no result."""


class IdempotencyMismatch(Refusal, code="idempotency_mismatch"):
    """The idempotency key was used for a different request."""


class TooLarge(Refusal, code="too_large"):
    """The request is over a size limit."""


class Invalid(Refusal, code="invalid"):
    """The request is malformed, and `field` says where."""


class TooManyApprovals(Refusal, code="too_many_approvals"):
    """Too many of this task's approvals are waiting."""


class RateLimited(Refusal, code="rate_limited"):
    """Too many calls, even after waiting as the desk asked."""


class NotHosted(Refusal, code="not_hosted"):
    """Only a hosted session has a browser that its person can take over."""


class NoHost(Refusal, code="no_host"):
    """No browser host has room for the session."""
