import secrets
from uuid import UUID

from sessiondesk.evidence.values import TRACEPARENT
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Conflict, Invalid
from sessions_app.core.keys import fingerprint
from sessions_app.core.text import required
from sessions_app.core.transactions import writing
from sessions_app.sessions.models import Task
from sessions_app.tenants.agents import cannot_act_for, require_may_act
from sessions_app.tenants.models import User
from sessions_app.tenants.people import lock_people


@writing()
def start_task(*, actor: Actor, title: str, instruction: str = "", person: str = "", traceparent: str = "") -> Task:
    assert actor.agent_id
    owner_id = _person(actor, person)
    lock_people([owner_id])
    require_may_act(actor.agent_id, for_person=owner_id)
    # W3C Trace Context: a header that cannot be read starts a new trace, and is no error.
    trace = TRACEPARENT.fullmatch(traceparent.strip())
    task = Task.unscoped.create(
        tenant_id=actor.in_tenant,
        owner_id=owner_id,
        agent_id=actor.agent_id,
        title=required(title, field="title", limit=200),
        instruction_fingerprint=instruction and fingerprint(instruction, tenant_id=actor.tenant_id),
        trace_id=trace[1] if trace else secrets.token_hex(16),
    )
    record("task.started", task, actor=actor, trace_id=task.trace_id)
    return task


def _person(actor: Actor, email: str) -> UUID:
    if not email:
        if actor.user_id is None:
            raise Invalid("A service agent must give the e-mail address of the person it acts for.", field="person")
        return actor.user_id
    user = User.objects.filter(email=email.strip().lower()).first()
    if user is None or actor.user_id not in (None, user.pk):
        raise cannot_act_for()
    return user.pk


def locked_task(actor: Actor, task_id: UUID) -> Task:
    """The actor's task, read under its person's lock."""
    task = Task.find_to_change(actor, task_id)
    lock_people([task.owner_id])
    return Task.unscoped.select_related("tenant").get(pk=task.pk)


def require_running(task: Task) -> None:
    if task.state != Task.State.RUNNING:
        raise Conflict(f"This task is over ({task.state}). Start a new one.", code="task_finished")
