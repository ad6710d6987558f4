"""What a browser host calls on behalf of a lease: the same gate and the same evidence as for any agent."""

from uuid import UUID

from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from dashboard.api.actions import ActionOut, ResultIn, action_out
from dashboard.api.asks import RequestIn
from dashboard.api.fields import Line, Name
from dashboard.api.hosts import HostCall, Noted, host_key
from dashboard.api.replies import Reply
from dashboard.api.steps import StepsIn
from sessions_app.actions import running
from sessions_app.actions.asks import Ask
from sessions_app.actions.interception import Tenants, rule_on
from sessions_app.actions.models import State
from sessions_app.evidence.models import Clock
from sessions_app.evidence.steps import store_steps
from sessions_app.lifecycle.host_work import flag_trespass
from sessions_app.recovery.heartbeat import beat_for
from sessions_app.sessions.holders import require_live
from sessions_app.sessions.hosts import holder_on
from sessions_app.sessions.sites import parse_address

router = Router(tags=["Browser hosts"], auth=host_key)


class WriteIn(RequestIn):
    window: Name = ""
    fingerprint: Line
    site_tenant: Name = Field("", description="As the site's own server has just given it.")
    page_tenant: Name = Field("", description="The site tenant under which the page was loaded.")
    cached_tenant: Name = Field("", description="Another site tenant that the request names.")


class RulingOut(TypedDict):
    send: bool
    report: bool
    action: ActionOut


@router.post("/host/leases/{uuid:lease_id}/writes", response=RulingOut)
def write(request: HostCall, lease_id: UUID, body: WriteIn) -> Reply:
    """Ask about a held request. With `send` it has started, once; with `report` the host gives its result."""
    holder = beat_for(require_live(holder_on(request.auth, lease_id)))
    address = parse_address(body.url, field="url")
    ask = Ask(address=address, facts=body.facts(address), window=body.window, body_fingerprint=body.fingerprint)
    ruling = rule_on(holder, ask, Tenants(body.site_tenant, body.page_tenant, body.cached_tenant))
    return Reply({"send": ruling.send, "report": not ruling.declared, "action": action_out(ruling.action)})


@router.post("/host/leases/{uuid:lease_id}/actions/{uuid:action_id}/result", response=Noted)
def result(request: HostCall, lease_id: UUID, action_id: UUID, body: ResultIn) -> Reply:
    actor = holder_on(request.auth, lease_id).actor
    running.report_result(actor=actor, action_id=action_id, outcome=State(body.outcome), lease_id=lease_id)
    return Reply({})


@router.post("/host/leases/{uuid:lease_id}/steps", response=Noted)
def steps(request: HostCall, lease_id: UUID, body: StepsIn) -> Reply:
    """This also works after the lease's end, which its last steps may trail."""
    store_steps(holder_on(request.auth, lease_id), body.steps, clock=Clock.HOST)
    return Reply({})


@router.post("/host/leases/{uuid:lease_id}/trespass", response=Noted)
def trespass(request: HostCall, lease_id: UUID) -> Reply:
    """The lease's agent named another lease's window."""
    flag_trespass(holder_on(request.auth, lease_id))
    return Reply({})
