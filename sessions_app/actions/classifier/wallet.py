"""Signs that a request changes what the account keeps for paying and for delivery."""

from django.utils.translation import gettext_noop as _

from sessions_app.actions.classifier.credentials import EDIT, ONLY_LOOKS, SIGNS_UP, THE_ACCOUNT
from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.kinds import Kind

# A card or an address that belongs to one order, booking or payment is not the account's.
FOR_ONE_ORDER = "route: checkout|cart|order|booking|pay|transfer|bill|cancel"
NAMES_AN_ORDER = "field: order$|booking$|cart$|checkout$"
MAKES_DEFAULT = "field: default !use|unknown / label: default !use / field: keep later / field: keep_details"
A_CARD = "field, autocomplete: card_detail / field: payment_method|card"
AN_ADDRESS = "field, autocomplete: address_detail|address"

AUTOPAY = [
    Sign(
        Kind.CHANGE_AUTOPAY,
        _("The request starts, changes or stops an automatic payment."),
        "route, label, field: autopay",
        unless=[ONLY_LOOKS],
    ),
    Sign(
        Kind.CHANGE_AUTOPAY,
        _("The request sets up a payment that repeats."),
        "route, label, field: recurring",
        "route: pay|payment|transfer|bill|wallet",
        unless=[ONLY_LOOKS],
    ),
]

CARD = [
    Sign(
        Kind.CHANGE_CARD,
        _("The form saves the card to the account, or makes it the default."),
        "field, label: keep|default card|payment_method|payment|card_detail !use|address|unknown"
        " / field: keep_card / field: keep card|payment_method later",
        unless=["route: card !account|wallet|payment|pay|customer|checkout"],
    ),
    Sign(
        Kind.CHANGE_CARD,
        _("The form saves the card to the account, or makes it the default."),
        MAKES_DEFAULT,
        "field, autocomplete: card_detail / route: card|payment_method",
    ),
    Sign(
        Kind.CHANGE_CARD,
        _("The request writes to the account's saved payment methods."),
        "route: kept_card / route: payment_method|card default / route: wallet$ account item$ !bill",
        unless=[ONLY_LOOKS, "route: pay|use"],
    ),
    Sign(
        Kind.CHANGE_CARD,
        _("The request writes to the account's saved payment methods."),
        f"route: payment_method / label: payment_method|kept_card {EDIT} / route: card$ wallet|payment|customer|link"
        " / route: card$ account|settings !someone_else|unknown / route: customer source$",
        unless=[FOR_ONE_ORDER, ONLY_LOOKS, "field: amount$", NAMES_AN_ORDER],
    ),
    Sign(
        Kind.CHANGE_CARD,
        _("The request writes to the account's saved payment methods."),
        f"{A_CARD} / label: card {EDIT}",
        "route: wallet$|payment$ account|settings|change / route: wallet / route: subscription item$|change",
        unless=[FOR_ONE_ORDER, ONLY_LOOKS, "field: amount$|subscription$", "label: pay|checkout"],
    ),
    Sign(
        Kind.CHANGE_CARD,
        _("The form sends card or bank details that belong to no order or payment."),
        "field, autocomplete: card_detail",
        unless=[
            FOR_ONE_ORDER,
            ONLY_LOOKS,
            NAMES_AN_ORDER,
            "route: payment|subscription|notice|sign_in|someone_else|other_card"
            " / label: checkout|pay|booking|transfer|notice",
            "field: amount|quantity|subscription",
        ],
    ),
]

ADDRESS = [
    Sign(
        Kind.CHANGE_ADDRESS,
        _("The form saves the address to the account, or makes it the default."),
        "field: keep|default address|kept_address|delivery !use|unknown|someone_else / field: keep kept_address"
        " / label: default address !use / label: keep kept_address / field: default wallet$ !use",
        unless=["route: someone_else|content"],
    ),
    Sign(
        Kind.CHANGE_ADDRESS,
        _("The form saves the address to the account, or makes it the default."),
        f"{MAKES_DEFAULT} / field: keep delivery|account !unknown|use",
        f"{AN_ADDRESS} / route: address",
        unless=["route: someone_else|content"],
    ),
    Sign(
        Kind.CHANGE_ADDRESS,
        _("The request writes to the account's saved addresses."),
        "route: kept_address / route: address default / route: address account !order|booking|checkout|cart",
        unless=[ONLY_LOOKS, "route: someone_else|use"],
    ),
    Sign(
        Kind.CHANGE_ADDRESS,
        _("The request writes an address that belongs to no order or booking."),
        f"route: address / label: address|kept_address {EDIT}",
        unless=[FOR_ONE_ORDER, ONLY_LOOKS, NAMES_AN_ORDER, "route: someone_else|content|verify|email"],
    ),
    Sign(
        Kind.CHANGE_ADDRESS,
        _("The request saves the account's details, with a postal address among them."),
        "field, autocomplete: address_detail|address$",
        f"{THE_ACCOUNT} / route: delivery|wallet account|settings|customer / route: customer$ change",
        unless=[FOR_ONE_ORDER, ONLY_LOOKS, SIGNS_UP, "route: someone_else"],
    ),
]
