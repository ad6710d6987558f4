"""The kinds of action and the tier of each: the table that the gate runs and that reviewers read."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Tier(TextChoices):
    PARALLEL = "parallel", _("Runs at once")
    SERIAL = "serial", _("Needs approval")
    DENIED = "denied", _("Never through an agent")


class Kind(TextChoices):
    VIEW_PAGE = "view_page", _("View a page")
    READ_LIST = "read_list", _("Read a list")
    COMPARE = "compare", _("Compare")
    CHECK_STATUS = "check_status", _("Check a status")
    FILL_FORM = "fill_form", _("Fill in a form")
    SIGN_IN = "sign_in", _("Sign in")
    PLACE_ORDER = "place_order", _("Place an order")
    SEND_MESSAGE = "send_message", _("Send a message")
    DELETE_CONTENT = "delete_content", _("Delete content")
    CHANGE_BOOKING = "change_booking", _("Change a booking")
    TRANSFER_MONEY = "transfer_money", _("Transfer money")
    EXPORT_DATA = "export_data", _("Export data")
    OTHER_WRITE = "other_write", _("Make a change")
    CHANGE_PASSWORD = "change_password", _("Change the password")
    CHANGE_CARD = "change_card", _("Change a saved payment method")
    CHANGE_ADDRESS = "change_address", _("Change a saved address")
    CHANGE_SECURITY = "change_security", _("Change security settings")
    CHANGE_AUTOPAY = "change_autopay", _("Change automatic payments")


@dataclass(frozen=True)
class KindInfo:
    """One row of the tier table. Only serial kinds have a confirmation, and so `shows` and `button`."""

    tier: Tier
    criteria: "StrOrPromise"
    shows: "StrOrPromise" = ""
    button: "StrOrPromise" = ""


TIER_RULES = {
    Tier.PARALLEL: _("Leaves no lasting mark on the site. It runs at once and is recorded with its window and task."),
    Tier.SERIAL: _("Leaves a lasting mark. The identity's owner confirms it, and one runs at a time on each object."),
    Tier.DENIED: _("Changes what the account keeps. Nobody can approve it: the person does it in their own browser."),
}

KINDS = {
    Kind.VIEW_PAGE: KindInfo(Tier.PARALLEL, _("Opens a page or fetches a record.")),
    Kind.READ_LIST: KindInfo(Tier.PARALLEL, _("Searches, filters or pages through a list.")),
    Kind.COMPARE: KindInfo(Tier.PARALLEL, _("Reads several offers or records side by side.")),
    Kind.CHECK_STATUS: KindInfo(Tier.PARALLEL, _("Looks up the state of an order, booking or request.")),
    Kind.FILL_FORM: KindInfo(Tier.PARALLEL, _("Types into a form without sending it.")),
    Kind.SIGN_IN: KindInfo(
        Tier.SERIAL,
        _("Sends a user name, a password or a one-time code to start or confirm a login."),
        _("The site's domain, and the identity provider if there is one"),
        _("Approve signing in"),
    ),
    Kind.PLACE_ORDER: KindInfo(
        Tier.SERIAL,
        _("Buys, books or subscribes, with the address and card for that one order."),
        _("The order and its amount"),
        _("Approve placing this order"),
    ),
    Kind.SEND_MESSAGE: KindInfo(
        Tier.SERIAL,
        _("Sends or publishes words that other people will read: mail, comments, reviews, invitations."),
        _("The message and whom it reaches"),
        _("Approve sending this message"),
    ),
    Kind.DELETE_CONTENT: KindInfo(
        Tier.SERIAL,
        _("Deletes a record, a file or a message, or moves it to the bin."),
        _("What is deleted, and how much"),
        _("Approve deleting this"),
    ),
    Kind.CHANGE_BOOKING: KindInfo(
        Tier.SERIAL,
        _("Changes, cancels or returns one booking or order, its delivery address included."),
        _("The booking or order, and any fee"),
        _("Approve changing this booking"),
    ),
    Kind.TRANSFER_MONEY: KindInfo(
        Tier.SERIAL,
        _("Moves money once: a transfer, a bill payment, a withdrawal, a top-up or a refund."),
        _("The recipient and the amount"),
        _("Approve transferring this money"),
    ),
    Kind.EXPORT_DATA: KindInfo(
        Tier.SERIAL,
        _("Takes a bulk copy of data out of the site."),
        _("Whose data it is, and how much"),
        _("Approve exporting this data"),
    ),
    Kind.OTHER_WRITE: KindInfo(
        Tier.SERIAL,
        _("Any other write, and any kind that the gate does not know."),
        _("What is changed"),
        _("Approve making this change"),
    ),
    Kind.CHANGE_PASSWORD: KindInfo(Tier.DENIED, _("Sets, changes or resets an account's password or PIN.")),
    Kind.CHANGE_CARD: KindInfo(
        Tier.DENIED,
        _("Adds, changes or removes a card or bank account that the account keeps, or makes it the default."),
    ),
    Kind.CHANGE_ADDRESS: KindInfo(
        Tier.DENIED, _("Adds, changes or removes an address that the account keeps, or makes it the default.")
    ),
    Kind.CHANGE_SECURITY: KindInfo(
        Tier.DENIED,
        _("Changes the account's e-mail, phone, second factor, recovery data or access keys, or closes the account."),
    ),
    Kind.CHANGE_AUTOPAY: KindInfo(Tier.DENIED, _("Starts, changes or stops automatic payment, renewal or top-up.")),
}

_BY_NAME = {kind.value: kind for kind in Kind}


def known_kind(text: str) -> Kind | None:
    """The kind that the text names, however it is cased or spaced: `Place order`, `place-order`, `placeOrder`."""
    return _BY_NAME.get(text) or _BY_LETTERS.get(_letters(text))


def parse_kind(text: str) -> Kind:
    """The kind that the text names. An unknown one is taken for a write, so that a typo never skips an approval."""
    return known_kind(text) or Kind.OTHER_WRITE


def tier_of(kind: str) -> Tier:
    return KINDS[parse_kind(kind)].tier


def kinds_in(tier: Tier) -> list[Kind]:
    return [kind for kind, info in KINDS.items() if info.tier is tier]


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]+", "", text).casefold()


_BY_LETTERS = {_letters(name): kind for name, kind in _BY_NAME.items()}
