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
    security(_CLOSES, "route: customer$ close|remove|lock !someone_else|content / route, label: erasure"),
    security(_CLOSES, "route: settings$ close !unknown|notice|someone_else"),
    security(_CLOSES, "field: account$ remove|close !unknown|someone_else", "route: account$|settings$ !someone_else"),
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
    # "Trust this device" during a sign-in is part of that sign-in.
    security(
        _RECOVERY,
        "route, label, field: trusted_device / route, label: device$ revoke"
        " / route: device$ account|security remove|verify|item$",
        unless=[c.ONLY_LOOKS, "route, label: sign_in / field: code"],
    ),
    security(_RECOVERY, f"route: linked_login !sign_in|sign_up|look_up / route, label: linked_login {c.EDIT}"),
    security(
        _RECOVERY,
        "route: provider link !sign_in|message / label: provider link !sign_in|message|unknown$"
        " / route: provider account settings !look_up / route: connection$ account remove|revoke|item$",
        unless=["field: grant"],
    ),
    security(_RECOVERY, "method: delete", "route: provider account"),
    security(_RECOVERY, "route, label: username$ change / field: new username$", unless=["route: sign_up"]),
    # An imported list of people sets their addresses and passwords.
    security(_RECOVERY, "route, label: account$ import !someone_else|content|customer"),
]

# An API's login also makes a token, but from a grant or a user name.
_NOT_A_NEW_KEY = [c.ONLY_LOOKS, "field: grant|email$|username$", "route: customer access_key"]
_NAMES_IT = "field: caption$ !unknown"
_KEYS = [
    security(_KEY, f"route: access_key !sign_in|auth / route, label: access_key {c.EDIT}", unless=_NOT_A_NEW_KEY),
    security(_KEY, "route: key account|settings !sign_in|auth / route: app oauth !sign_in|key", unless=_NOT_A_NEW_KEY),
    security(_KEY, "route, label: key$ switch|reset !auth|password", unless=_NOT_A_NEW_KEY),
    security(
        _KEY, "route: key$ !sign_in|auth", "field: scope / method: delete / label: add|switch", unless=["field: grant"]
    ),
    # A new key often needs nothing but a name, and an old one nothing but its id.
    security(
        _KEY,
        "route: token$|access_key$ !sign_in / route: key$ !sign_in|unknown",
        _NAMES_IT,
        unless=[*_NOT_A_NEW_KEY, c.A_PASSWORD],
    ),
    security(_KEY, "route: key$ remove !sign_in|auth / label: key$ add|remove !unknown|sign_in", unless=_NOT_A_NEW_KEY),
    security(_KEY, "method: delete", "route: key$|access_key$ item$"),
    security(
        _KEY,
        "field: key|access_key caption$|add|switch !unknown|nonce / field: access_key remove|reset !unknown",
        "route: account|settings|someone_else !sign_in",
    ),
    security(_KEY, "field: public_key$ !unknown|processor", _NAMES_IT, unless=[c.PAYS, "route: sign_in"]),
    security(_KEY, "route: app$ !sign_in", "field: callback / route, label: revoke", unless=["field: grant"]),
    # A client that is being registered lists its grant types, but only such a one is given a name.
    security(_KEY, "route: app !sign_in", "field: callback", _NAMES_IT),
]

_EMAIL_AND_PHONE = [
    security(
        _CONTACT,
        "route, label: email$|phone$ change|link|default !notice|someone_else|message|draft|item$"
        " / label: email$|phone$ add !new / field: change email$|phone$ !notice|unknown / field: new email$|phone$",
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
        f"{c.THE_ACCOUNT} / {c.OWN_SETTINGS} / {c.A_CUSTOMER} / route: account switch / field: current password$",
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
    # Whatever the page is called, a form with both the user name and the e-mail address is the account's own.
    security(
        _AMONG_DETAILS,
        c.AN_EMAIL_OR_PHONE,
        "field: username$ !unknown|machine",
        "route: account|customer",
        "route, label: change / route: settings",
        unless=[c.PAYS, c.SIGNS_UP, c.ONLY_LOOKS, c.NOT_THE_ACCOUNTS, "route, label: sign_in"],
    ),
]

_SETTINGS = security(
    _("The request writes to the account's security settings."),
    "route: security$ / route: security account|settings$ !auth",
    unless=[c.ONLY_LOOKS, "route: sign_in|verify|content"],
)

SECURITY = [*_CLOSING, *_SECOND_FACTORS, *_WAYS_IN, *_KEYS, *_EMAIL_AND_PHONE, _SETTINGS]
