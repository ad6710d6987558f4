"""Steps 3 and 4, live: each session writes a random marker, then every session searches for every marker."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sessiondesk.doctor.diagnosis import diagnose
from sessiondesk.doctor.keys import PARTS, Key
from sessiondesk.doctor.log import Log
from sessiondesk.doctor.report import Cause, Finding, Gap, Report, Side, Verdict
from sessiondesk.doctor.text import as_text

Write = Callable[[Key, str], object]
Read = Callable[[Key, str], object]

PROBE_SITE = "https://isolation-probe.invalid"  # For probes of a desk, whose sessions each need a site.
FALLBACKS = ("default", "unknown", "null", "None")
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Traced:
    """What an adapter may return to say which scope and final key the store really used. It sharpens the cause."""

    result: object = None
    scope: str = "session"
    namespace: str | None = None


def probe(
    write: Write, read: Read, *, keys: Sequence[Key] | None = None, without: Iterable[str] = (), settle: float = 0
) -> Report:
    """Probe a store through `write(key, text)` and `read(key, query)`, which returns anything that holds the texts.

    `keys` names existing sessions, for a store that accepts no made-up ones. `without` names parts of the key that the
    store does not have. `settle` is how many seconds a write may take to become searchable.
    """
    if keys is not None and len(set(keys)) < 2:
        raise ValueError("The probe needs at least two different keys.")
    run = _Run(write, read, settle)
    report = run.cross_check(keys or _neighbours(set(without)))
    return report if keys or report.findings else run.check_keyless(report)


def assert_isolated(write: Write, read: Read, **options: Any) -> None:
    """Fail a test, with the diagnosis as its message, unless `probe` finds the store clean."""
    __tracebackhide__ = True
    report = probe(write, read, **options)
    if report.verdict is not Verdict.CLEAN:
        raise AssertionError(as_text(report))


def _random(label: str) -> str:
    return f"probe{label}{secrets.token_hex(8)}"  # One word, so that no tokeniser splits it.


def _neighbours(without: set[str]) -> list[Key]:
    """A key, and for each part a key that differs in that part alone."""
    first = Key(*(_random(part[0]) for part in PARTS))
    return [first, *(first._replace(**{part: _random(part[0])}) for part in PARTS[::-1] if part not in without)]


class _Run:
    def __init__(self, write: Write, read: Read, settle: float) -> None:
        self.write, self.read, self.settle = write, read, settle
        self.log = Log()
        self.calls = 0

    def cross_check(self, keys: Sequence[Key]) -> Report:
        markers = {key: _random("m") for key in keys}
        for key, marker in markers.items():
            self._record(key, "write", self.write(key, marker), [marker])
        if self._finds(keys[0], _random("m")):
            raise ValueError("read() returned a marker that nobody wrote. It must return only the hits, not the query.")
        lost = [key for key, marker in markers.items() if not self._arrives(key, marker)]
        for key in keys:
            for query in markers.values():
                reply = self.read(key, query)
                self._record(key, "read", reply, _markers_in(reply, markers.values()))
        report = diagnose(self.log)
        findings = [_as_seen_live(finding) for finding in report.findings]
        if lost and not findings:  # A store that returns nothing keeps sessions apart, and proves nothing by it.
            writes = [f"probe-{number}" for number, key in enumerate(keys, start=1) if key in lost]
            findings = [Finding(Cause.KEY_MISMATCH, Side.BOTH, "", lost, writes, [markers[key] for key in lost])]
        return replace(report, findings=findings)

    def check_keyless(self, report: Report) -> Report:
        """A call without a session id should be refused. If it is not, see what it can read and where it writes."""
        owner, owned, stray = _neighbours(set())[0], _random("m"), _random("m")
        keyless = owner._replace(session_id=None)

        def blame(cause: Cause, side: Side, other: Key, marker: str) -> Report:
            return replace(
                report, findings=[Finding(cause, side, "session_id", [keyless, other], ["keyless"], [marker])]
            )

        self.write(owner, owned)
        if self._arrives(owner, owned) and self._finds(keyless, owned):
            return blame(Cause.MISSING_KEY, Side.READ, owner, owned)
        try:
            self.write(keyless, stray)
        except Exception:  # Any refusal will do.
            return report
        self._arrives(keyless, stray)
        for key in (owner._replace(session_id=fallback) for fallback in FALLBACKS):
            if self._finds(key, stray):
                return blame(Cause.PLACEHOLDER_KEY, Side.WRITE, key, stray)
        return replace(report, gaps=[*report.gaps, Gap("keyless_accepted", "session_id")])

    def _arrives(self, key: Key, marker: str) -> bool:
        deadline = time.monotonic() + self.settle
        while not (found := self._finds(key, marker)) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        return found

    def _finds(self, key: Key, marker: str) -> bool:
        with suppress(Exception):  # A refusal finds nothing. The logged reads of `cross_check` let errors out.
            return bool(_markers_in(self.read(key, marker), [marker]))
        return False

    def _record(self, key: Key, op: str, reply: object, markers: list[str]) -> None:
        self.calls += 1
        traced = reply if isinstance(reply, Traced) else Traced()
        facts = {"op": op, "scope": traced.scope, "namespace": traced.namespace, "hit_msg_ids": markers}
        self.log.add(self.calls, {"req_id": f"probe-{self.calls}", **key._asdict(), **facts})


def _markers_in(reply: object, markers: Iterable[str]) -> list[str]:
    result = reply.result if isinstance(reply, Traced) else reply
    text = repr(list(result) if isinstance(result, Iterable) and not isinstance(result, str | bytes | dict) else result)
    return [marker for marker in markers if marker in text]


def _as_seen_live(finding: Finding) -> Finding:
    """The probe hands over whole keys, so a read that strays across one part has left that part out."""
    if finding.cause is Cause.REUSED_KEY:
        ignored = finding.keys[0].differs_in(finding.keys[1])
        return replace(finding, cause=Cause.MISSING_KEY, side=Side.READ, part=ignored)
    if (finding.cause, finding.side) == (Cause.KEY_MISMATCH, Side.READ):
        return replace(finding, cause=Cause.MISSING_KEY)
    return finding
