"""Signs that a request changes how the account is reached: its password or its security settings."""

from django.utils.translation import gettext_noop as _

from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.kinds import Kind

EDIT = "change|add|remove|reset|switch|link"
ONLY_LOOKS = f"route: look_up !{EDIT}"
PAYS = "route: checkout|cart|order|booking|pay|transfer"
SIGNS_UP = "route, label: sign_up / field: sign_up password"
A_PASSWORD = "field: password$|pass$ !secret_holder"
NOT_THE_ACCOUNTS = "route: secret_holder|someone_else !account$"
THE_ACCOUNT = "route: account$ / route: account settings$|customer$ / label: change account$"
AN_EMAIL_OR_PHONE = "field: email$|phone$ !notice|someone_else"

NEW_PASSWORD = Sign(
    Kind.CHANGE_PASSWORD,
    _("The form has a field for a new password."),
    "field: new password$|pass$ !secret_holder",
    unless=["route: sign_up !change|reset / route: secret_holder"],
)

PASSWORD = [
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The form asks for the current password and a new one."),
        "field: current password$|pass$",
        "field: new|again password$|pass$ !current",
        unless=["route: secret_holder"],
        certain=True,
    ),
    NEW_PASSWORD,
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The request's address or button says that it changes or resets a password."),
        "route, label: password change|reset|remove|add !secret_holder|sign_up / route, label: pin$ change|reset",
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The request writes to the account's password."),
        "route: password$ !sign_in|auth|sign_up|verify|look_up|secret_holder|key"
        " / route: pin$ card|security|payment_method|account|settings !content|message|unknown|sign_in|verify",
        unless=["field: grant"],
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The request writes to the account's password."),
        "route: password$ auth !sign_in|sign_up|verify|look_up",
        unless=["field: identifier$ !nonce"],
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The form asks for a password twice, as one that sets a password does."),
        "form: two_passwords",
        unless=[SIGNS_UP, PAYS, "route: secret_holder", "route: sign_in !reset|change|account|settings"],
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The page marks one of the form's fields as a new password."),
        "autocomplete: new password",
        unless=[
            SIGNS_UP,
            PAYS,
            NOT_THE_ACCOUNTS,
            "route, label: sign_in|access_key",
            "field: secret_holder|other_secret",
        ],
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The request sends a password with a reset code."),
        A_PASSWORD,
        "route: reset / field: reset key|code",
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The request starts or ends a password reset."),
        "route: reset account$ / route: password email$ !sign_in",
        "field: identifier$",
    ),
]

SECURITY = [
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request closes or deletes an account."),
        "route, label: account$ remove|close !someone_else|content|cart / route: customer$ close|remove"
        " / route: settings$ close !unknown|notice|someone_else",
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request closes or deletes an account."),
        "method: delete",
        "route: account$ !someone_else|content|auth|sign_in",
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request sets up, changes or removes a second factor."),
        f"route, label: second_factor {EDIT}|sign_up !sign_in / route: second_factor settings|remove|switch"
        " / field: second_factor switch|new / field: second_factor key$ settings",
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request writes to the account's second factor or recovery data."),
        "route: second_factor !sign_in|verify|one_time|look_up",
        unless=["field: code / field: key !nonce|enrolment / field: second_factor / label: sign_in|verify"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request writes to the account's second factor or recovery data."),
        "route: second_factor / field: second_factor",
        "method: put|patch|delete / route: account$|settings$ !sign_in / field: enrolment / label: change",
        unless=["route: sign_in|verify", "label: sign_in"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request changes how the account is recovered or signed in to."),
        f"route, label, field: recovery / route: recover$ account|settings / route: linked_login !sign_in"
        f" / route, label: linked_login {EDIT}"
        " / route, label: provider link !sign_in|message / route: provider account settings"
        " / route, label: username$ change / field: new username$",
        unless=[ONLY_LOOKS, "route: sign_up"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request creates, changes or removes an access key."),
        f"route: access_key !sign_in|auth / route, label: access_key {EDIT} / route: key account|settings !sign_in|auth"
        " / route, label: key$ switch !auth / route: app oauth !sign_in|key",
        unless=[ONLY_LOOKS, "field: grant|email$|username$", "route: customer access_key"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request creates, changes or removes an access key."),
        "route: key$ !sign_in|auth",
        "field: scope / method: delete / label: add|switch",
        unless=["field: grant"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request changes the account's e-mail address or phone number."),
        "route, label: email$|phone$ change|link|default !notice|someone_else|message|draft|item$"
        " / label: email$|phone$ add !new / field: new email$|phone$",
        unless=[PAYS, "field: message_part$", NOT_THE_ACCOUNTS],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request changes the account's e-mail address or phone number."),
        "route: email$|phone$ account|settings !notice|someone_else|sign_in|sign_up|verify|look_up|password",
        unless=[PAYS, "field: message_part$|notice"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request changes the account's e-mail address or phone number."),
        AN_EMAIL_OR_PHONE,
        "route: email$|phone$|contact$ account|settings !notice|someone_else|sign_in|sign_up|look_up",
        unless=[PAYS, "field: message_part$", "label: sign_in"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request saves the account's details, with its e-mail address or phone number among them."),
        AN_EMAIL_OR_PHONE,
        f"{THE_ACCOUNT} / route: settings$ !unknown / route: customer$ change / field: current password$",
        unless=[PAYS, SIGNS_UP, ONLY_LOOKS, NOT_THE_ACCOUNTS, "route, label: sign_in|message", "route: notice|address"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request saves the account's details, with its e-mail address or phone number among them."),
        AN_EMAIL_OR_PHONE,
        "method: put|patch",
        "route: account !address|kept_address / field: account email$|phone$",
        unless=[PAYS, NOT_THE_ACCOUNTS, "route: notice|content|message|sign_in"],
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The request saves the account's details, with a password among them."),
        "field: password$|pass$ !secret_holder|current",
        f"{THE_ACCOUNT} / route: settings$ !unknown",
        unless=[PAYS, SIGNS_UP, NOT_THE_ACCOUNTS, "route, label, field: sign_in", "route: auth !change|settings"],
    ),
    Sign(
        Kind.CHANGE_PASSWORD,
        _("The request saves the account's details, with a password among them."),
        "field: password$|pass$ !secret_holder|current",
        "route: account|customer !sign_in|sign_up",
        "method: put|patch / route: change",
        unless=[PAYS, NOT_THE_ACCOUNTS, "route: content|address"],
    ),
    Sign(
        Kind.CHANGE_SECURITY,
        _("The request writes to the account's security settings."),
        "route: security$ !sign_in|verify|content / route: security account|settings$ !sign_in|verify|auth",
        unless=[ONLY_LOOKS],
    ),
]
