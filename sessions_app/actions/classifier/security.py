"""Signs that a request changes how an account is reached or recovered, or closes it."""

from functools import partial

from django.utils.translation import gettext_noop as _

from sessions_app.actions.classifier import clues as c
from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.kinds import Kind

security = partial(Sign, Kind.CHANGE_SECURITY)

_CLOSES = _("The request closes or deletes an account.")
_FACTOR = _("The request sets up, changes or removes a second factor.")
_RECOVERY = _("The request changes how the account is recovered or signed in to.")
_KEY = _("The request creates, changes or removes an access key.")
_CONTACT = _("The request changes the account's e-mail address or phone number.")
_AMONG_DETAILS = _("The request saves the account's details, with its e-mail address or phone number among them.")

_CLOSING = [
    security(_CLOSES, "route, label: account$ remove|close|lock !someone_else|content|cart"),
    security(_CLOSES, "route: customer$ close|remove / route: settings$ close !unknown|notice|someone_else"),
    security(_CLOSES, "label: remove|lock !unknown", "route: account$ item$ / field: account email$"),
    security(_CLOSES, "method: delete", "route: account$ !someone_else|content|auth|sign_in"),
]

# Entering a code is signing in. Managing what makes the codes is not.
_SECOND_FACTORS = [
    security(_FACTOR, f"route, label: second_factor {c.EDIT}|sign_up !sign_in"),
    security(_FACTOR, "route: second_factor settings|remove|switch / field: second_factor switch|new"),
    security(
        _FACTOR,
        "route: second_factor !sign_in|verify|one_time|look_up",
        unless=["field: code|second_factor / field: key !nonce|enrolment", "label: sign_in|verify"],
    ),
    security(
        _FACTOR,
        "route, field: second_factor",
        "method: put|patch|delete / route: account$|settings$ / field: enrolment / label: change",
        unless=["route: sign_in|verify", "label: sign_in"],
    ),
]

_WAYS_IN = [
    security(
        _RECOVERY,
        "route, label, field: recovery / route: recover$ account|settings",
        unless=[c.ONLY_LOOKS, "route: sign_up"],
    ),
    security(_RECOVERY, f"route: linked_login !sign_in|sign_up|look_up / route, label: linked_login {c.EDIT}"),
    security(
        _RECOVERY,
        "route, label: provider link !sign_in|message / route: provider account settings !look_up",
        unless=["field: grant"],
    ),
    security(_RECOVERY, "method: delete", "route: provider account"),
    security(_RECOVERY, "route, label: username$ change / field: new username$", unless=["route: sign_up"]),
]

# An API's login also makes a token, but from a grant or a user name.
_NOT_A_NEW_KEY = [c.ONLY_LOOKS, "field: grant|email$|username$", "route: customer access_key"]
_KEYS = [
    security(_KEY, f"route: access_key !sign_in|auth / route, label: access_key {c.EDIT}", unless=_NOT_A_NEW_KEY),
    security(_KEY, "route: key account|settings !sign_in|auth / route: app oauth !sign_in|key", unless=_NOT_A_NEW_KEY),
    security(_KEY, "route, label: key$ switch|reset !auth|password", unless=_NOT_A_NEW_KEY),
    security(
        _KEY, "route: key$ !sign_in|auth", "field: scope / method: delete / label: add|switch", unless=["field: grant"]
    ),
]

_EMAIL_AND_PHONE = [
    security(
        _CONTACT,
        "route, label: email$|phone$ change|link|default !notice|someone_else|message|draft|item$"
        " / label: email$|phone$ add !new / field: new email$|phone$",
        unless=[c.PAYS, c.NOT_THE_ACCOUNTS, "field: message_part$"],
    ),
    security(
        _CONTACT,
        "route: email$|phone$ account|settings !notice|someone_else|sign_in|sign_up|verify|look_up|password",
        unless=[c.PAYS, c.RESENDS, "field: message_part$|notice"],
    ),
    security(
        _CONTACT,
        c.AN_EMAIL_OR_PHONE,
        "route: email$|phone$|contact$ account|settings !notice|someone_else|sign_in|sign_up|look_up",
        unless=[c.PAYS, c.RESENDS, "field: message_part$", "label: sign_in"],
    ),
    security(
        _AMONG_DETAILS,
        c.AN_EMAIL_OR_PHONE,
        f"{c.THE_ACCOUNT} / {c.OWN_SETTINGS} / route: customer$ change / route: account switch"
        " / field: current password$",
        unless=[
            *(c.PAYS, c.SIGNS_UP, c.RESENDS, c.ONLY_LOOKS, c.NOT_THE_ACCOUNTS),
            "route, label: sign_in|message / route: notice|address|export",
        ],
    ),
    security(
        _AMONG_DETAILS,
        c.AN_EMAIL_OR_PHONE,
        "method: put|patch",
        "route: account !address|kept_address / field: account email$|phone$",
        unless=[c.PAYS, c.NOT_THE_ACCOUNTS, "route: notice|content|message|sign_in"],
    ),
]

_SETTINGS = security(
    _("The request writes to the account's security settings."),
    "route: security$ / route: security account|settings$ !auth",
    unless=[c.ONLY_LOOKS, "route: sign_in|verify|content"],
)

SECURITY = [*_CLOSING, *_SECOND_FACTORS, *_WAYS_IN, *_KEYS, *_EMAIL_AND_PHONE, _SETTINGS]
