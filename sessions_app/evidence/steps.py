"""Storing a batch of steps: all of it or none, and once however often it is sent."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any
from uuid import UUID

import orjson
from django.utils import timezone

from sessiondesk.addresses import Address
from sessiondesk.evidence import BadStep, read_steps
from sessiondesk.evidence.allow_list import RAW, STEP
from sessiondesk.evidence.fields import Storage
from sessiondesk.evidence.values import TRACEPARENT
from sessions_app.core.errors import Invalid, TooLarge
from sessions_app.core.ids import new_id
from sessions_app.core.inserts import insert
from sessions_app.core.keys import fingerprint
from sessions_app.core.transactions import writing
from sessions_app.evidence.models import Clock, Step
from sessions_app.evidence.raw import keep_raw
from sessions_app.evidence.windows import own_windows
from sessions_app.sessions.holders import Holder, touch

MOST_STEPS = 1000
LONGEST_URL = 500
MINUTE = timedelta(minutes=1)
SPAN = re.compile(r"[0-9a-f]{16}")

# The allowed fields that go to a column of the same name, each with the value that stands for "not given".
COLUMNS = {
    field.name: Step._meta.get_field(field.name).get_default()  # type: ignore[union-attr]
    for field in STEP
    if field.storage is not Storage.RAW and field.name not in ("id", "window")
}


@dataclass(frozen=True, slots=True)
class Receipt:
    stored: int
    duplicates: int
    dropped: int


def store_steps(
    holder: Holder, given: Sequence[object], *, clock: Clock = Clock.AGENT, traceparent: str = "", batch_key: str = ""
) -> Receipt:
    """Attribution comes from the holder, and never from a step. The caller has decided whether it must be live."""
    steps, now = _read(given), timezone.now()
    _name_spans(steps, holder, batch_key, _parent_in(traceparent, holder))
    _protect(steps, partial(fingerprint, tenant_id=holder.tenant_id))
    raw = [(step["id"], name, step.pop(name)) for step in steps for name in RAW if name in step]
    rows = _rows(steps, holder, clock, now)
    with writing():
        stored = insert(Step, rows, skip_duplicates=True)
        if stored:
            keep_raw(raw, tenant_id=holder.tenant_id, task_id=holder.task_id)
            touch(holder, now)
    return Receipt(stored, len(rows) - stored, sum(step["dropped"] for step in steps))


def _read(given: Sequence[object]) -> list[dict[str, Any]]:
    if len(given) > MOST_STEPS:
        raise TooLarge(f"A batch can have at most {MOST_STEPS} steps.", field="steps")
    try:
        return read_steps(given)
    except BadStep as bad:
        raise Invalid(f"{bad} No step of this batch was stored.", field=bad.field, index=bad.index) from None


def _parent_in(traceparent: str, holder: Holder) -> str:
    header = TRACEPARENT.fullmatch(traceparent.strip())
    return header[2] if header and header[1] == holder.trace_id else ""


def _name_spans(steps: list[dict[str, Any]], holder: Holder, batch_key: str, parent: str) -> None:
    """Give each step a span id that comes out the same if the step is sent again."""

    def span(name: str) -> str:
        return name if SPAN.fullmatch(name) else fingerprint(name, tenant_id=holder.lease_id)[:16]

    first = 0 if all("id" in step for step in steps) else int(span(_seed(steps, batch_key))[:15], 16)
    for index, step in enumerate(steps):
        step["id"] = span(step["id"]) if "id" in step else f"{first + index:016x}"
        step["parent"] = span(step["parent"]) if "parent" in step else parent


def _seed(steps: list[dict[str, Any]], batch_key: str) -> str:
    """Without ids, a key or times, nothing shows whether an equal batch is a copy or the same thing done again."""
    if batch_key or any("at" in step for step in steps):
        return f"{batch_key}:{orjson.dumps(steps).hex()}"
    return new_id().hex


def _protect(steps: list[dict[str, Any]], keyed: Callable[[str], str]) -> None:
    """Apply the kinds of storage that need the desk's key."""

    @cache
    def redacted(page: Address | str) -> str:
        return page if isinstance(page, str) else page.redacted(keyed)[:LONGEST_URL]

    protections: dict[Storage, Callable[[Any], str]] = {Storage.REDACTED: redacted, Storage.FINGERPRINT: keyed}
    for field in STEP:
        if protect := protections.get(field.storage):
            for step in steps:
                if field.name in step:
                    step[field.name] = protect(step[field.name])


def _rows(steps: list[dict[str, Any]], holder: Holder, clock: Clock, now: datetime) -> list[dict[str, Any]]:
    windows = own_windows(holder, dict.fromkeys(step["window"] for step in steps))
    shared = COLUMNS | {"tenant_id": holder.tenant_id, "task_id": holder.task_id}
    untimed, timed = {"at": now, "utc_offset": 0, "clock": Clock.DESK.value}, clock.value
    first, rows = new_id().int, []
    for index, step in enumerate(steps):
        # Consecutive ids keep steps that share a time in the order in which they were sent.
        own = {"id": UUID(int=first + index), "span": step["id"], "window_id": windows[step.pop("window")]}
        time = {"utc_offset": step["at"].utcoffset() // MINUTE, "clock": timed} if "at" in step else untimed
        rows.append({**shared, **step, **own, **time})
    return rows
