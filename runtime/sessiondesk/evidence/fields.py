"""The terms in which the allow-list speaks of a field."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sessiondesk.phrases import gettext_noop


class Source(StrEnum):
    TOKEN = gettext_noop("The caller's key or token")
    AGENT = gettext_noop("The agent or its browser")
    DESK = gettext_noop("The desk")


class Sensitivity(StrEnum):
    LOW = gettext_noop("Low")
    PERSONAL = gettext_noop("Personal")
    HIGH = gettext_noop("High")
    SECRET = gettext_noop("Secret")


class Storage(StrEnum):
    PLAIN = gettext_noop("As given")
    SHAPED = gettext_noop("Only if it has the stated form")
    REDACTED = gettext_noop("Origin and path, with token-like segments fingerprinted")
    MASKED = gettext_noop("With whatever looks like a secret masked")
    FINGERPRINT = gettext_noop("Keyed fingerprint")
    ENCRYPTED = gettext_noop("Encrypted, less its credentials")
    RAW = gettext_noop("Not stored, unless the raw channel is on: then masked and encrypted")
    NOWHERE = gettext_noop("Not stored")


class Retention(StrEnum):
    EVIDENCE = gettext_noop("%(retention_days)d days")
    HISTORY = gettext_noop("%(history_days)d days")
    RAW = gettext_noop("%(raw_days)d days")
    TASK = gettext_noop("Until the task is over and its actions are settled")
    NONE = gettext_noop("None")


class Readers(StrEnum):
    PERSON = gettext_noop("The task's person and agent, and auditors")
    OVERSEERS = gettext_noop("The task's person and agent, admins and auditors")
    AGENT = gettext_noop("The task's agent")
    AUDITORS = gettext_noop("Auditors, with a logged reason")
    NOBODY = gettext_noop("Nobody")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    about: str
    sensitivity: Sensitivity = Sensitivity.LOW
    storage: Storage = Storage.PLAIN
    source: Source = Source.AGENT
    retention: Retention = Retention.EVIDENCE
    readers: Readers = Readers.PERSON

    # The rest is for the fields that a step may carry.
    read: Callable[[Any], Any] | None = None
    json_type: str = "string"
    required: bool = False
    also: tuple[str, ...] = ()  # Other names for it.
    summarise: Callable[[str], dict[str, Any]] | None = None  # The fields that are kept in its place.
    mask: Callable[[str], str] | None = None  # What the raw channel may keep of it.
