"""Signs that tell one serial kind from another. The first that shows decides."""

from functools import partial

from django.utils.translation import gettext_noop as _

from sessions_app.actions.classifier import clues as c
from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.kinds import Kind

write = partial(Sign, Kind.OTHER_WRITE)
order = partial(Sign, Kind.PLACE_ORDER)
booking = partial(Sign, Kind.CHANGE_BOOKING)
transfer = partial(Sign, Kind.TRANSFER_MONEY)
sign_in = partial(Sign, Kind.SIGN_IN)
message = partial(Sign, Kind.SEND_MESSAGE)
export = partial(Sign, Kind.EXPORT_DATA)

_ACTING_LINK = _("The link has a form token and names a change.")
_CHANGES_ORDER = _("The request changes or cancels an order or a booking.")
_CHANGES_CART = _("The request changes a shopping cart.")
_CREDENTIAL = _("The form sends a password or a one-time code to sign in.")
_SIGNS_OUT = _("The request signs out.")
_WORDS = _("The request sends words that other people will read.")
_CART_FIELD = "field: cart add|keep|remove"
_A_SECRET = f"{c.A_PASSWORD} / field, autocomplete: one_time / autocomplete: current password"

# Signs that a GET acts. Without one it is a read, unless a site rule says otherwise.
ACTING_READS = [
    write(
        _ACTING_LINK,
        "field: nonce|key$",
        "route: remove|close|switch|sign_out !asset$ / route: default change|make"
        " / field: remove !unknown / field: close order$|booking$",
    ),
    write(_ACTING_LINK, "field: nonce", "route: reset|link|lock|revoke !asset$"),
    write(_SIGNS_OUT, "route: sign_out !asset$|unknown|content"),
    write(_CHANGES_CART, _CART_FIELD),
    write(_CHANGES_CART, "route: cart", "field: remove"),
    export(_("The link downloads an export."), "route: export", "route: file_format$ / field: download"),
]

_MONEY = [
    transfer(
        _("The request moves money."),
        "route, label: transfer !ownership / route, label: pay|payment bill / route: wallet$ !account|settings",
        "field: amount|payee|card_detail / route: transfer|bill !unknown|someone_else|content / label: transfer",
        unless=[c.ONLY_LOOKS, "route: checkout|ownership", "field: ownership"],
    ),
    transfer(
        _("The form names an amount and who receives it."),
        "field: amount",
        "field: payee",
        unless=["route: checkout|cart|order"],
    ),
    order(
        _("The request is part of a checkout."),
        "route: checkout !sign_in|content|look_up / label: checkout / route: order$|booking$ add !item$",
        unless=["route: cancel"],
    ),
    order(
        _("The request pays for an order."),
        "route, label: pay / route: payment$ / route, field: payment_method / field, autocomplete: card_detail",
        unless=[c.ONLY_LOOKS, "route: cancel|remove|sign_in|other_card|settings", "route: booking payment_method"],
    ),
    booking(
        _CHANGES_ORDER,
        "route, label: order|booking|subscription cancel / field: close order$|booking$"
        " / label: booking change / label: rebook"
        " / route: order|booking change|remove|item$|address|seat|payment_method|contact",
        unless=[c.ONLY_LOOKS, "route: message|export|notice"],
    ),
    booking(_CHANGES_ORDER, "route, label, field: address", c.NAMES_AN_ORDER, unless=["route, field: cart"]),
    order(_("The request is part of a checkout."), "route: address|delivery", "field: cart$", unless=[c.ONLY_LOOKS]),
    order(
        _("The request creates an order or a booking."),
        "route: order$|booking$ !content / label: booking$ / route: cart address|delivery|email|customer$",
        unless=[c.ONLY_LOOKS, "method: delete|put|patch", "label: look_up|export|download|remove|cancel"],
    ),
]

# One approval covers a whole sign-in, so everything that only resembles one is ruled out first.
_SIGNING_IN = [
    write(_("The request creates an account."), c.SIGNS_UP),
    sign_in(
        _("The request signs in."),
        "route: sign_in !settings|unknown$ / route: second_factor|one_time / route: auth$ !unknown|content"
        " / route: auth provider / label: sign_in !switch|settings / field: grant",
        unless=["field: message_part$|amount$"],
    ),
    sign_in(
        _("The request asks for a one-time code to sign in with."),
        "route, label: one_time / route, label: code$ send !unknown|other_card|someone_else",
        "field: email$|phone$",
        unless=["field: message_part$|amount$"],
    ),
    sign_in(
        _CREDENTIAL,
        f"{_A_SECRET} / field: code$|email$|phone$|username$",
        "route: sign_in / route: auth|key$|access_key$ !settings / route: verify !unknown|send",
    ),
    sign_in(
        _CREDENTIAL,
        _A_SECRET,
        "field: identifier$ / field, autocomplete: one_time / autocomplete: current password",
        unless=[
            "route, label: change|add|settings|secret_holder / label: unknown !verify",
            "method: put|patch / field: amount$|message_part$",
        ],
    ),
]

SERIAL = [
    *_MONEY,
    export(_("The request exports data."), "route, label: export / label: download", unless=["route, label: remove"]),
    write(_SIGNS_OUT, "route, label: sign_out / route: auth$ remove"),
    write(_CHANGES_CART, f"route: cart / {_CART_FIELD}"),
    Sign(Kind.DELETE_CONTENT, _("The request deletes something."), "method: delete / route, label: remove"),
    *_SIGNING_IN,
    message(
        _WORDS,
        "route, label: message$|send / route: contact$ !account|booking|order / field: message$ !unknown",
        unless=[
            c.ONLY_LOOKS,
            "route, label: draft",
            "route: settings|close",
            "label: look_up / label: change !message",
        ],
    ),
    message(
        _WORDS,
        "field: message_part$",
        "route: email$|someone_else$ / field: payee$|email$",
        unless=["route, label: draft|change"],
    ),
    write(
        _("The request may only search or read, but a POST counts as a write until a site rule says otherwise."),
        f"{c.ONLY_LOOKS} / label: look_up",
    ),
]

ANY_WRITE = write(_("The request writes to the site."))
