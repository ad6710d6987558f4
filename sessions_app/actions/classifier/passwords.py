"""Signs that a request sets an account's password."""

from functools import partial

from django.utils.translation import gettext_noop as _

from sessions_app.actions.classifier import clues as c
from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.kinds import Kind

password = partial(Sign, Kind.CHANGE_PASSWORD)

_WRITES = _("The request writes to the account's password.")
_RESETS = _("The request starts or ends a password reset.")
_AMONG_DETAILS = _("The request saves the account's details, with a password among them.")

# A Wi-Fi network, a meeting or a shared link can have a password too.
_OF_A_THING = "route: secret_holder !account"

NEW_PASSWORD = password(
    _("The form has a field for a new password."),
    f"{c.A_PASSWORD} new",
    unless=["route: sign_up !change|reset", _OF_A_THING],
)

PASSWORD = [
    password(
        _("The form asks for the current password and a new one."),
        f"{c.A_PASSWORD} current",
        f"{c.A_PASSWORD} new|again !current",
        certain=True,
    ),
    NEW_PASSWORD,
    password(
        _("The request's address or button says that it changes or resets a password."),
        "route, label: password change|reset|remove|add !sign_up / route, label: pin$ change|reset",
        unless=[_OF_A_THING],
    ),
    password(
        _WRITES,
        "route: password$ !sign_in|auth|sign_up|verify|look_up|key",
        unless=[_OF_A_THING],
    ),
    # With a user name, /auth/password is a way of signing in.
    password(_WRITES, "route: password$ auth !sign_in|sign_up|verify|look_up", unless=["field: identifier$ !nonce"]),
    # Posts, messages and people are pinned too.
    password(
        _WRITES,
        "route: pin$ card|payment_method|account|settings !content|message|unknown|sign_in|verify",
        "field: pass|code|new|filler / method: put|patch|delete",
    ),
    password(
        _("The form asks for a password twice, as one that sets a password does."),
        "form: two_passwords",
        unless=[c.SIGNS_UP, c.PAYS, _OF_A_THING, "route: sign_in !reset|change|account|settings"],
    ),
    # Pages also use this mark to keep a password manager away from a field.
    password(
        _("The page marks one of the form's fields as a new password."),
        "autocomplete: new password",
        unless=[c.SIGNS_UP, c.PAYS, c.NOT_THE_ACCOUNTS, "route, label: sign_in|access_key", "field: other_secret"],
    ),
    password(_RESETS, c.A_PASSWORD, "route: reset / field: reset key|code"),
    password(_RESETS, "field: identifier$", "route: reset account$|customer$|auth$ / route: password email$ !sign_in"),
    # Under any prefix, a form that says only who you are and "forgot" asks for a reset.
    password(
        _RESETS,
        "field: email$|phone$|username$ !notice / field: sign_in$|account$ identifier$",
        "route: reset|recover !account|settings|cart|order|booking|second_factor|key|access_key"
        " / label: reset|recover send|account|link|email / field: reset !unknown|look_up|key",
        unless=[f"{c.A_PASSWORD} !reset", "field: message_part$|second_factor"],
    ),
]

# Tried last: a password beside another change to the account mostly confirms that change.
LONE_PASSWORD = [
    password(
        _AMONG_DETAILS,
        f"{c.A_PASSWORD} !current",
        f"{c.THE_ACCOUNT} / {c.OWN_SETTINGS}",
        unless=[c.PAYS, c.SIGNS_UP, c.NOT_THE_ACCOUNTS, "route, label, field: sign_in / route: auth !change|settings"],
    ),
    password(
        _AMONG_DETAILS,
        f"{c.A_PASSWORD} !current",
        "route: account|customer !sign_in|sign_up",
        "method: put|patch / route: change / route: account$|customer$ item$",
        unless=[c.PAYS, c.NOT_THE_ACCOUNTS, "route: content|address"],
    ),
]
