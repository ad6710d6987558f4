"""What the doctor concludes."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from sessiondesk.doctor import wording
from sessiondesk.doctor.keys import Key
from sessiondesk.doctor.log import BadLine


class Cause(StrEnum):
    """In the order in which they are checked, and should be repaired."""

    MISSING_KEY = "missing_key"
    PLACEHOLDER_KEY = "placeholder_key"
    REUSED_KEY = "reused_key"
    KEY_MISMATCH = "key_mismatch"
    WIDE_SCOPE = "wide_scope"
    WRONG_NAMESPACE = "wrong_namespace"
    OVERLAP = "overlap"

    @property
    def step(self) -> int:
        return {Cause.WIDE_SCOPE: 2, Cause.WRONG_NAMESPACE: 3, Cause.OVERLAP: 4}.get(self, 1)


class Side(StrEnum):
    WRITE = "write"
    READ = "read"
    BOTH = "both"
    UNKNOWN = "unknown"


class Verdict(StrEnum):
    CLEAN = "clean"
    CROSS_TALK = "cross_talk"
    UNDECIDABLE = "undecidable"

    @property
    def exit_code(self) -> int:
        return list(Verdict).index(self)


class Fault(NamedTuple):
    cause: Cause
    side: Side
    part: str  # of the key; "" when no single one is to blame


@dataclass(frozen=True)
class Finding:
    cause: Cause
    side: Side
    part: str
    keys: list[Key]
    req_ids: list[str]
    msg_ids: list[str]
    namespaces: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        summary, remedy = wording.CAUSES[self.cause]
        keys = [key._asdict() for key in self.keys]
        return {**vars(self), "step": self.cause.step, "keys": keys, "summary": summary, "remedy": remedy}


class Gap(NamedTuple):
    """Something that the evidence cannot tell. One that `blocks` rules out the verdict "clean"."""

    code: str
    field: str = ""
    blocks: bool = False

    @property
    def advice(self) -> str:
        return wording.GAPS[self.code] % {"field": self.field}


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    gaps: list[Gap]
    records: int
    sessions: int
    unreadable: list[BadLine] = field(default_factory=list)
    unreadable_count: int = 0

    @property
    def verdict(self) -> Verdict:
        if self.findings:
            return Verdict.CROSS_TALK
        return Verdict.UNDECIDABLE if self.unreadable or any(gap.blocks for gap in self.gaps) else Verdict.CLEAN

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            **vars(self),
            "findings": [finding.as_json() for finding in self.findings],
            "gaps": [{**gap._asdict(), "advice": gap.advice} for gap in self.gaps],
            "unreadable": [line._asdict() for line in self.unreadable],
        }
