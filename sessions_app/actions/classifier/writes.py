"""Signs that tell one serial kind from another. The first that shows decides."""

from django.utils.translation import gettext_noop as _

from sessions_app.actions.classifier.credentials import A_PASSWORD, ONLY_LOOKS, SIGNS_UP
from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.classifier.wallet import NAMES_AN_ORDER
from sessions_app.actions.kinds import Kind

ANY_WRITE = Sign(Kind.OTHER_WRITE, _("The request writes to the site."))

# Signs that a GET acts. Without one of these it is a read, unless a site rule says otherwise.
ACTING_READS = [
    Sign(
        Kind.OTHER_WRITE,
        _("The link carries a form token and names a change."),
        "field: nonce",
        "route: remove|close|cancel|switch|sign_out",
    ),
    Sign(Kind.EXPORT_DATA, _("The link downloads an export."), "route: export file_format$"),
]

SERIAL = [
    Sign(
        Kind.TRANSFER_MONEY,
        _("The request moves money."),
        "route, label: transfer !ownership / route, label: pay|payment bill / route: wallet$ !account|settings",
        "field: amount|payee|card_detail / route: !unknown|someone_else|content transfer|bill / label: transfer",
        unless=[ONLY_LOOKS, "route: checkout|ownership", "field: ownership"],
    ),
    Sign(
        Kind.TRANSFER_MONEY,
        _("The form names an amount and who receives it."),
        "field: amount",
        "field: payee",
        unless=["route: checkout|cart|order"],
    ),
    Sign(
        Kind.PLACE_ORDER,
        _("The request is part of a checkout."),
        "route: checkout !sign_in|content|look_up / label: checkout / route: order$|booking$ add !item$",
        unless=["route: cancel"],
    ),
    Sign(
        Kind.PLACE_ORDER,
        _("The request pays for an order."),
        "route, label: pay / route: payment$|payment_method$ / field, autocomplete: card_detail"
        " / field: payment_method",
        unless=[ONLY_LOOKS, "route: cancel|remove|sign_in|other_card|settings / route: booking payment_method"],
    ),
    Sign(
        Kind.CHANGE_BOOKING,
        _("The request changes or cancels an order or a booking."),
        "route, label: order|booking|subscription cancel"
        " / route: order|booking change|remove|item$|address|seat|payment_method|contact"
        " / label: booking change / label: rebook",
        unless=[ONLY_LOOKS, "route: message|export|notice"],
    ),
    Sign(
        Kind.CHANGE_BOOKING,
        _("The request changes one order's address."),
        "route, label, field: address",
        NAMES_AN_ORDER,
    ),
    Sign(
        Kind.PLACE_ORDER,
        _("The request creates an order or a booking."),
        "route: order$|booking$ !content / label: booking$ !look_up / route: cart address|delivery",
        unless=[ONLY_LOOKS, "method: delete|put|patch", "label: look_up|export|download|remove|cancel"],
    ),
    Sign(
        Kind.EXPORT_DATA,
        _("The request exports data."),
        "route, label: export / label: download",
        unless=["route, label: remove"],
    ),
    Sign(Kind.OTHER_WRITE, _("The request signs out."), "route, label: sign_out / route: auth$ remove"),
    Sign(Kind.OTHER_WRITE, _("The request changes a shopping cart."), "route: cart"),
    Sign(Kind.DELETE_CONTENT, _("The request deletes something."), "method: delete / route, label: remove"),
    Sign(Kind.OTHER_WRITE, _("The request creates an account."), SIGNS_UP),
    Sign(
        Kind.SIGN_IN,
        _("The request signs in."),
        "route: sign_in !settings|unknown$ / route: second_factor|one_time / label: sign_in"
        " / route: auth$ !unknown|content"
        " / field: grant",
        unless=["field: message_part$|amount$"],
    ),
    Sign(
        Kind.SIGN_IN,
        _("The form sends a password or a one-time code to sign in."),
        f"{A_PASSWORD} / field, autocomplete: one_time / field: code$|email$|phone$|username$",
        "route, label: sign_in / route: auth|key$|access_key$ !settings / route: verify !unknown|send",
    ),
    Sign(
        Kind.SIGN_IN,
        _("The form sends a password or a one-time code to sign in."),
        f"{A_PASSWORD} / field, autocomplete: one_time / autocomplete: current password",
        "field: identifier$ / field, autocomplete: one_time / autocomplete: current password",
        unless=["route, label: change|add|settings|secret_holder", "method: put|patch", "field: amount$|message_part$"],
    ),
    Sign(
        Kind.SEND_MESSAGE,
        _("The request sends words that other people will read."),
        "route, label: message$ / route: contact$ !account|booking|order / route, label: send / route: message add"
        " / field: message$ !unknown",
        unless=[ONLY_LOOKS, "route, label: draft", "route: settings", "label: change|look_up"],
    ),
    Sign(
        Kind.SEND_MESSAGE,
        _("The request sends words that other people will read."),
        "field: message_part$",
        "route: email$|someone_else$ / field: payee$|email$",
        unless=["route, label: draft", "label: change"],
    ),
    Sign(
        Kind.OTHER_WRITE,
        _("The request may only search or read, but a POST counts as a write until a site rule says otherwise."),
        f"{ONLY_LOOKS} / label: look_up",
    ),
]
