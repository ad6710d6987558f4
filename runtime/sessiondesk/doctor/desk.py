"""The probe's adapter for a desk's own notes, over its public API."""

from contextlib import ExitStack

from sessiondesk.client import Desk
from sessiondesk.doctor.keys import Key
from sessiondesk.doctor.probing import PROBE_SITE, probe
from sessiondesk.doctor.report import Report


def probe_desk(url: str | None = None, key: str | None = None) -> Report:
    """A desk takes no made-up key, so this opens three short sessions, two of them on one identity."""
    with Desk(url, key) as desk, ExitStack() as tasks:
        me = desk.whoami()
        notes = {}
        for identity in ("probe", "probe", "second probe"):
            lease = tasks.enter_context(desk.task("Isolation probe")).lease(PROBE_SITE, identity=identity)
            notes[Key(me["tenant"], str(me["agent"]), lease.session.id)] = lease.notes
        return probe(
            lambda key, text: notes[key].write(text), lambda key, query: notes[key].search(query), keys=list(notes)
        )
