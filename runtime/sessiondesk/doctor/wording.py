"""The sentences of a report, shared by the command line and the desk's pages."""

from sessiondesk.phrases import gettext_noop

VERDICTS = {
    "clean": gettext_noop("Clean: no message reached a session that it was not meant for."),
    "cross_talk": gettext_noop("Sessions are not kept apart."),
    "undecidable": gettext_noop("Not known: there is too little here to tell."),
}
STEPS = {
    1: gettext_noop("Keys"),
    2: gettext_noop("Scope"),
    3: gettext_noop("Write or read side"),
    4: gettext_noop("Two-session regression"),
}
SIDES = {
    "write": gettext_noop("the write side"),
    "read": gettext_noop("the read side"),
    "both": gettext_noop("both sides"),
    "unknown": gettext_noop("not known"),
}
# What happened, and what to do about it.
CAUSES = {
    "missing_key": (
        gettext_noop("A part of the key is missing, so different sessions look like one."),
        gettext_noop("Carry the whole key into the store, and refuse a call that lacks a part."),
    ),
    "placeholder_key": (
        gettext_noop("A placeholder stands in for a part of the key, and every such call shares it."),
        gettext_noop("Remove the fallback value, and refuse the call instead."),
    ),
    "reused_key": (
        gettext_noop("One id serves more than one tenant, agent or identity."),
        gettext_noop("Give each session a new random id, and look messages up by all three parts."),
    ),
    "key_mismatch": (
        gettext_noop("Writer and reader do not arrive at the same key."),
        gettext_noop("Build the key in one function, and call it for both writes and reads."),
    ),
    "wide_scope": (
        gettext_noop("A scope wider than the session carried messages to another session."),
        gettext_noop("Default to the session scope. Let a wider read see only what was written at that scope."),
    ),
    "wrong_namespace": (
        gettext_noop("A call with a sound key ended up in another session's namespace."),
        gettext_noop("Take the key from the request itself, never from a global, a cache or a pooled connection."),
    ),
    "overlap": (
        gettext_noop("Sessions with sound keys got the same messages. Their hits must be disjoint."),
        gettext_noop("Log writes too, or run the probe, to learn which side is at fault."),
    ),
}
GAPS = {
    "no_records": gettext_noop(
        "No usable record. Each call needs a JSON object or Python dict with the key, op and hit_msg_ids. Map other "
        "names to these, and unpack a compressed log first."
    ),
    "no_part": gettext_noop("No record has %(field)s. Start logging it, map its name, or say that the store has none."),
    "no_reads": gettext_noop("There are no reads. Start logging them, with %(field)s."),
    "no_ids": gettext_noop("Some calls do not say which messages they touched. Start logging %(field)s."),
    "no_writes": gettext_noop(
        "Some shared messages have no write here, so the side at fault, and whether sharing was meant, are not known. "
        "Start logging writes, with %(field)s set to write."
    ),
    "no_scope": gettext_noop("Calls without a scope were taken to be session-scoped. Start logging %(field)s."),
    "no_namespace": gettext_noop(
        "To see how writer and reader build the key, start logging %(field)s: the final key that the store used."
    ),
    "ids_not_unique": gettext_noop(
        "Different sessions wrote the same message id, so a hit could be either's. Log unique ids in %(field)s."
    ),
    "one_session": gettext_noop("Only one session appears. Run two side by side, or run the probe."),
    "keyless_accepted": gettext_noop("The store accepts calls without %(field)s. They all share one key: refuse them."),
}
