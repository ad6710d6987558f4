"""The request log, in the form that the doctor reads."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet

from sessiondesk.doctor import Log
from sessions_app.core.actors import Actor
from sessions_app.core.batches import streamed
from sessions_app.core.inserts import insert
from sessions_app.core.transactions import writing
from sessions_app.notes.models import WIDE_WRITE, NoteCall
from sessions_app.notes.spaces import Space
from sessions_app.sessions.holders import Holder

MOST_CHECKED = 50_000
WHO = ("tenant_id", "agent_id", "session_id", "identity_id")


@writing()
def log_call(holder: Holder, op: str, space: Space, note_ids: list[UUID]) -> None:
    who = {name: getattr(holder, name) for name in (*WHO, "owner_id")}
    what = {"op": op, "scope": space.scope.value, "namespace": space.namespace, "msg_ids": list(map(str, note_ids))}
    insert(NoteCall, [who | what])


def lines(calls: QuerySet[NoteCall]) -> Iterator[dict[str, Any]]:
    """Oldest first."""
    rows = calls.values(*WHO, "op", "scope", "namespace", req_id=F("id"), ts=F("at"), hits=F("msg_ids"))
    return map(_line, streamed(rows, key="req_id"))


def recent_log(actor: Actor) -> Log:
    """The latest calls, and the earlier writes that show whether sharing was meant."""
    calls = NoteCall.visible_to(actor)
    for oldest in calls.order_by("-pk").values_list("pk", flat=True)[MOST_CHECKED - 1 : MOST_CHECKED]:
        calls = calls.filter(Q(pk__gte=oldest) | WIDE_WRITE)
    log = Log()
    for number, line in enumerate(lines(calls), start=1):
        log.add(number, line)
    return log


def _line(row: dict[str, Any]) -> dict[str, Any]:
    text = {name: str(row[name]) for name in ("req_id", *WHO, "op", "scope", "namespace")}
    return {"ts": row["ts"].isoformat(), **text, "hit_msg_ids": row["hits"]}
