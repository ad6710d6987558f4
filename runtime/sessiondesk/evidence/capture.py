"""Passing steps through the allow-list. The client does it before sending, and the server does it again."""

import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from sessiondesk.addresses import Address
from sessiondesk.evidence.allow_list import RAW, STEP

Step = dict[str, Any]

STEPS_PER_BATCH = 100
# A character can take twelve bytes of JSON, and the desk takes 2.5 MB at a time.
RAW_PER_STEP = 100_000

READERS = {name: (field.name, field.read) for field in STEP if field.read for name in (field.name, *field.also)}
UNKNOWN = ("", lambda value: None)
REQUIRED = [field.name for field in STEP if field.required]
SUMMARIES = [(field.name, field.summarise) for field in STEP if field.summarise]


class BadStep(ValueError):
    def __init__(self, index: int, name: str, problem: object) -> None:
        self.index, self.field = index, f"steps.{index}.{name}".rstrip(".")
        super().__init__(f"{self.field}: {problem}")


def read_steps(steps: Iterable[object]) -> list[Step]:
    """Each step with only its allowed fields, in their kept forms. One bad step refuses them all."""
    known: dict[tuple[str, str], Any] = {}  # Neighbouring steps repeat most of their text, which is then read once.
    return [_read(index, step, known) for index, step in enumerate(steps)]


def capture(steps: Iterable[object], *, raw: bool = False) -> list[Step]:
    """Steps as they may leave this process, as JSON. Each has an id and a time, so sending it twice is harmless.

    Bodies and snapshots leave only as their summaries, unless `raw` offers them to the tenant's raw channel.
    """
    return [_to_send(step, raw) for step in read_steps(steps)]


def new_span_id() -> str:
    """Microseconds, then random bits. Ids that rise are stored side by side, which random ones are not."""
    return f"{time.time_ns() // 1000 % 2**40:010x}{secrets.token_hex(3)}"


def batches(steps: list[Step]) -> Iterator[list[Step]]:
    """Captured steps in batches that the desk accepts. Raw text is large, so it travels one step at a time."""
    size = 1 if any(RAW.keys() & step for step in steps) else STEPS_PER_BATCH
    return (steps[start : start + size] for start in range(0, len(steps), size))


def _read(index: int, given: object, known: dict[tuple[str, str], Any]) -> Step:
    if not isinstance(given, (dict, Mapping)):
        raise BadStep(index, "", "A step is an object with at least window and kind.")
    step: Step = {}
    name, dropped = "", 0
    try:
        for key, value in given.items():
            if value is None or value == "":
                continue
            name, read = READERS.get(key, UNKNOWN)
            if type(value) is not str:
                kept = read(value)
            elif (kept := known.get((name, value))) is None:
                kept = known[name, value] = read(value)
            if kept is None:
                dropped += 1
            else:
                step[name] = kept
        for name, summarise in SUMMARIES:
            if name in step:
                step = summarise(step[name]) | step
    except ValueError as error:
        raise BadStep(index, name, error) from None
    for name in REQUIRED:
        if name not in step:
            raise BadStep(index, name, "This field is required.")
    step["dropped"] = step.get("dropped", 0) + dropped
    return step


def _to_send(step: Step, raw: bool) -> Step:
    sent = {"id": new_span_id()} | {name: value for name, value in step.items() if name not in RAW}
    if raw:
        sent |= {name: step[name][:RAW_PER_STEP] for name in RAW.keys() & step}
    sent["at"] = (step.get("at") or datetime.now().astimezone()).isoformat()
    if isinstance(address := step.get("url"), Address):
        sent["url"] = replace(address, query="").url
    return sent
