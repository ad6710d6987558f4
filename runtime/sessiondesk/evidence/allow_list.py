"""The allow-list. Capture in the client, storage on the server and the field inventory all read it."""

from functools import partial

from sessiondesk.evidence import masking, screen, values
from sessiondesk.evidence.fields import Field, Readers, Retention, Sensitivity, Source, Storage
from sessiondesk.phrases import gettext_noop as _

personal = partial(Field, sensitivity=Sensitivity.PERSONAL)
shaped = partial(Field, storage=Storage.SHAPED)
from_token = partial(Field, source=Source.TOKEN)
from_desk = partial(Field, source=Source.DESK)
of_task = partial(Field, retention=Retention.HISTORY, readers=Readers.OVERSEERS)
fingerprinted = partial(Field, sensitivity=Sensitivity.HIGH, storage=Storage.FINGERPRINT)
raw = partial(
    Field, sensitivity=Sensitivity.HIGH, storage=Storage.RAW, retention=Retention.RAW, readers=Readers.AUDITORS
)
never = partial(
    Field, sensitivity=Sensitivity.SECRET, storage=Storage.NOWHERE, retention=Retention.NONE, readers=Readers.NOBODY
)

STEP = (
    Field("window", _("The name or browser id of the window."), read=values.label, required=True),
    shaped("kind", _("One word for what was done, such as click."), read=values.word, required=True),
    personal("url", _("The page, without user info, query or fragment."), storage=Storage.REDACTED, read=values.page),
    shaped("id", _("The step's W3C span id. Any other name for it is fingerprinted."), read=values.label),
    shaped("parent", _("The id or traceparent of the step that led to it."), read=values.parent, also=("parent_id",)),
    Field("at", _("When it happened, with the time zone."), read=values.moment, also=("time", "timestamp", "ts")),
    shaped("element", _("A tag or role, with an id or name made of letters: button#buy."), read=values.element),
    shaped("result", _("One of ok, failed, timeout and blocked."), read=values.result),
    shaped("status", _("The HTTP status code."), read=values.status, json_type="integer", also=("status_code",)),
    shaped("screen", _("A perceptual hash and counts of the page's parts."), read=screen.summary, json_type="object"),
    shaped("fields", _("The names of a request's fields."), read=values.names, json_type="array"),
    fingerprinted("body_digest", _("The SHA-256 digest of a request's body."), read=values.digest),
    Field("dropped", _("How many other fields were left out."), read=values.count, json_type="integer"),
    raw(
        "body",
        _("A request's body. It gives fields and body_digest."),
        read=values.document,
        summarise=values.body_summary,
        mask=masking.mask_body,
    ),
    raw(
        "snapshot",
        _("A page's text, HTML or accessibility tree. It gives screen."),
        read=values.document,
        summarise=screen.snapshot_summary,
        mask=masking.mask_text,
    ),
)

ADDED_TO_STEP = (
    from_token("tenant", _("The organisation.")),
    from_token("task", _("The task, and through it the trace id.")),
    from_token("session", _("The session, and through it the site.")),
    from_token("identity", _("The identity that was signed in."), sensitivity=Sensitivity.PERSONAL),
    from_desk("clock", _("Whose clock gave the time: the agent's, the browser host's or the desk's.")),
)

TASK = (
    of_task("title", _("The short title that pages show."), sensitivity=Sensitivity.PERSONAL),
    of_task("trace_id", _("From the traceparent header, or made by the desk.")),
    fingerprinted("instruction_fingerprint", _("Shows that two instructions were equal."), retention=Retention.HISTORY),
    of_task("proof detail", _("A holder's few words on a sign-out check."), storage=Storage.MASKED),
    raw("instruction", _("What the person told the agent."), mask=masking.mask_text),
    Field(
        "checkpoint",
        _("What the agent needs to carry on after a crash."),
        sensitivity=Sensitivity.HIGH,
        storage=Storage.ENCRYPTED,
        retention=Retention.TASK,
        readers=Readers.AGENT,
    ),
)

ACTION = (
    personal("url", _("Where the request goes."), storage=Storage.REDACTED),
    Field("kind, method, fields, window", _("What kind of request it is, and the names of its fields.")),
    personal("object, amount, reversible, site_tenant, identity_provider", _("What the person approves.")),
    fingerprinted("fingerprint", _("Ties an approval to the details that were shown.")),
    from_desk("tier, state, reason, note", _("What the gate and the person decided, and the result.")),
)

NEVER = (
    never("cookies, tokens, passwords", _("The desk's own keys are stored as hashes.")),
    never("headers, error, text, value", _("Free text can repeat a typed password.")),
    never("*", _("Any other field of a step is dropped, and counted.")),
)

INVENTORY = {
    _("What a step may carry"): STEP,
    _("What the desk adds to a step"): ADDED_TO_STEP,
    _("Tasks"): TASK,
    _("Actions"): ACTION,
    _("Never stored"): NEVER,
}
RAW = {field.name: field for field in (*STEP, *TASK) if field.storage is Storage.RAW}
