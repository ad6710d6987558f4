"""Signs that a request changes what an account keeps for paying and for delivery."""

from functools import partial

from django.utils.translation import gettext_noop as _

from sessions_app.actions.classifier import clues as c
from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.kinds import Kind

autopay = partial(Sign, Kind.CHANGE_AUTOPAY)
card = partial(Sign, Kind.CHANGE_CARD)
address = partial(Sign, Kind.CHANGE_ADDRESS)

_SAVES_CARD = _("The form saves the card to the account, or makes it the default.")
_WRITES_CARDS = _("The request writes to the account's saved payment methods.")
_SAVES_ADDRESS = _("The form saves the address to the account, or makes it the default.")

# A card or an address for one order, booking or payment is not the account's, unless a field keeps it.
_FOR_ONE_ORDER = "route: checkout|cart|order|booking|pay|transfer|bill|cancel"
_KEEPS = "field: default !use|unknown / label: default !use / field: keep later / field: keep_details"

AUTOPAY = [
    autopay(
        _("The request starts, changes or stops an automatic payment."),
        "route, label, field: autopay / route, label, field: renewal switch|close !notice",
        unless=[c.ONLY_LOOKS],
    ),
    autopay(
        _("The request sets up a payment that repeats."),
        "route, label, field: recurring",
        "route: pay|payment|transfer|bill|wallet",
        unless=[c.ONLY_LOOKS],
    ),
]

# Boards and decks have cards too, so the bare word needs something about money or the account beside it.
CARD = [
    card(_SAVES_CARD, "field: keep_card / field: keep card|payment_method later"),
    card(
        _SAVES_CARD,
        "field, label: keep|default card|payment_method|payment|card_detail !use|address|unknown",
        unless=["route: card !account|wallet|payment|pay|customer|checkout"],
    ),
    card(_SAVES_CARD, _KEEPS, "field, autocomplete: card_detail / route: card|payment_method"),
    card(_SAVES_CARD, "field: default source$", "route: wallet|customer|subscription"),
    card(
        _WRITES_CARDS,
        "route: kept_card / route: payment_method|card default / route: wallet$ account item$ !bill",
        unless=[c.ONLY_LOOKS, "route: pay|use"],
    ),
    card(
        _WRITES_CARDS,
        f"route: payment_method / label: payment_method|kept_card {c.EDIT} / route: customer source$"
        " / route: card$ wallet|payment|processor|customer|link / route, label: processor link"
        " / route: card$ account|settings !someone_else|unknown",
        unless=[_FOR_ONE_ORDER, c.ONLY_LOOKS, c.NAMES_AN_ORDER, "field: amount$"],
    ),
    card(
        _WRITES_CARDS,
        f"field, autocomplete: card_detail / field: payment_method|card / label: card {c.EDIT}",
        "route: wallet / route: payment$ account|settings|change / route: subscription item$|change",
        unless=[_FOR_ONE_ORDER, c.ONLY_LOOKS, "field: amount$|subscription$", "label: pay|checkout"],
    ),
    card(
        _("The form sends card or bank details that belong to no order or payment."),
        "field, autocomplete: card_detail$",
        unless=[
            *(_FOR_ONE_ORDER, c.ONLY_LOOKS, c.NAMES_AN_ORDER),
            "route: payment|subscription|notice|sign_in|someone_else|other_card",
            "label: checkout|pay|booking|transfer|notice",
            "field: amount|quantity|subscription",
        ],
    ),
]

ADDRESS = [
    address(
        _SAVES_ADDRESS,
        "field: keep|default address|kept_address|delivery !use|unknown|someone_else / field: default wallet$ !use"
        " / field: default address customer|account / field, label: keep kept_address / label: default address !use",
        unless=[c.ONLY_LOOKS, "route: someone_else|content"],
    ),
    address(
        _SAVES_ADDRESS,
        f"{_KEEPS} / field: keep delivery|account !unknown|use",
        "field, autocomplete: address_detail|address / route: address",
        unless=[c.ONLY_LOOKS, "route: someone_else|content"],
    ),
    address(
        _("The request writes to the account's saved addresses."),
        "route: kept_address / route: address default / route: address account !order|booking|checkout|cart",
        unless=[c.ONLY_LOOKS, "route: someone_else|use"],
    ),
    address(
        _("The request writes an address that belongs to no order or booking."),
        f"route: address / label: address|kept_address {c.EDIT}",
        unless=[_FOR_ONE_ORDER, c.ONLY_LOOKS, c.NAMES_AN_ORDER, "route: someone_else|content|verify|email"],
    ),
    address(
        _SAVES_ADDRESS,
        "field: new address$|address_detail",
        "route: account !email",
        unless=[_FOR_ONE_ORDER, c.ONLY_LOOKS, c.NAMES_AN_ORDER, "route: someone_else|content"],
    ),
    address(
        _("The request saves the account's details, with a postal address among them."),
        "field, autocomplete: address_detail|address$ / field: address delivery|wallet !use",
        f"{c.THE_ACCOUNT} / route: delivery|wallet account|settings|customer / {c.A_CUSTOMER}",
        unless=[_FOR_ONE_ORDER, c.ONLY_LOOKS, c.SIGNS_UP, "route: someone_else"],
    ),
]
