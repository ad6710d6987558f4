"""Weighs the declared kind, what the request shows, and the site's rules."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext_noop as _

from sessiondesk.addresses import Address
from sessions_app.actions.classifier.facts import Decision, Facts
from sessions_app.actions.classifier.guess import guess, method_of
from sessions_app.actions.classifier.signs import Sign
from sessions_app.actions.kinds import KINDS, Kind, Tier, parse_kind, tier_of
from sessions_app.actions.rules import Rule, rule_for

_TIERS = list(Tier)
_SERIAL_WEIGHT = {Kind.OTHER_WRITE: 0, Kind.SIGN_IN: 0, Kind.PLACE_ORDER: 2, Kind.TRANSFER_MONEY: 2}
_DECLARED_REASONS: dict[str, str] = {
    Tier.PARALLEL: _("It only reads, and leaves no lasting mark on the site."),
    Tier.SERIAL: _("The agent says that this leaves a lasting mark on the site."),
    Kind.CHANGE_PASSWORD: _("Only the person can change the account's password."),
    Kind.CHANGE_CARD: _("Only the person can change a card or bank account that the account keeps."),
    Kind.CHANGE_ADDRESS: _("Only the person can change an address that the account keeps."),
    Kind.CHANGE_SECURITY: _("Only the person can change the account's security settings."),
    Kind.CHANGE_AUTOPAY: _("Only the person can change automatic payments."),
}
_DECLARED = {
    kind: Decision(kind, info.tier, _DECLARED_REASONS.get(kind) or _DECLARED_REASONS[info.tier])
    for kind, info in KINDS.items()
}
_BY_RULE = _("An admin's rule for this site decides what this request is.")
_LOWERED = _("It looks like a change to the account, but an admin's rule for this path lets a person approve it.")


def classify(facts: Facts, *, declared: str | None = None, rules: Sequence[Mapping[str, str]] = ()) -> Decision:
    """The higher of the declared kind and what the facts show. `facts.url` must be one that `Address` accepts."""
    said = _DECLARED[Kind.VIEW_PAGE if declared is None else parse_kind(declared)]
    method = method_of(facts, said.kind)
    sign = guess(facts, method, said.kind)
    if rules and (rule := rule_for(rules, method, address := Address.parse(facts.url))):
        return _under_rule(rule, said, sign, facts, address)
    return _higher(said, _shown(sign), facts) if sign else said


def _shown(sign: Sign) -> Decision:
    return Decision(sign.kind, tier_of(sign.kind), sign.reason)


def _higher(said: Decision, shown: Decision, facts: Facts) -> Decision:
    """Of two equal kinds the declared one stands, unless it was only "some write" and the request itself says more."""
    if said.kind is shown.kind or (said.kind is Kind.OTHER_WRITE and shown.kind is Kind.SIGN_IN and facts.method):
        return shown
    return shown if said.kind is Kind.VIEW_PAGE else max(said, shown, key=_weight)


def _weight(decision: Decision) -> tuple[int, int]:
    return _TIERS.index(decision.tier), _SERIAL_WEIGHT.get(decision.kind, 1)


def _under_rule(rule: Rule, said: Decision, sign: Sign | None, facts: Facts, address: Address) -> Decision:
    without = _higher(said, _shown(sign), facts) if sign else said
    ruled = _ruled(rule, sign, facts)
    if ruled is None:
        return without
    decision = _higher(said, ruled, facts)
    lowered = _TIERS.index(decision.tier) < _TIERS.index(without.tier)
    return replace(decision, rule=str(rule), lowered=lowered, object=rule.object_at(address))


def _ruled(rule: Rule, sign: Sign | None, facts: Facts) -> Decision | None:
    """What the rule makes of the request, or None where it has no say."""
    by_rule = Decision(rule.kind, rule.tier, _BY_RULE)
    if sign is None or rule.tier is Tier.DENIED:
        return by_rule
    if tier_of(sign.kind) is Tier.DENIED:
        # Never sign_in: one approval of that kind covers the requests that follow it.
        kind = rule.kind if rule.tier is Tier.SERIAL and rule.kind is not Kind.SIGN_IN else Kind.OTHER_WRITE
        return Decision(kind, Tier.SERIAL, _LOWERED) if rule.is_exact and not sign.certain else None
    if rule.tier is Tier.PARALLEL and facts.graphql_type.lower() not in ("", "query"):
        return None
    # A pattern cannot know every path below it, so it leaves a recognised order, message or deletion as it is.
    lowers = _weight(by_rule) < _weight(_shown(sign)) and sign.kind is not Kind.OTHER_WRITE
    return None if lowers and not rule.is_exact else by_rule
