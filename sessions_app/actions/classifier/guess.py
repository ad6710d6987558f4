"""What a request's facts show by themselves."""

import re
from collections.abc import Iterable

from sessiondesk.addresses import Address
from sessiondesk.facts import READ_METHODS
from sessions_app.actions.classifier.evidence import gather
from sessions_app.actions.classifier.facts import Facts
from sessions_app.actions.classifier.passwords import LONE_PASSWORD, NEW_PASSWORD, PASSWORD
from sessions_app.actions.classifier.security import SECURITY
from sessions_app.actions.classifier.signs import Sign, first_shown
from sessions_app.actions.classifier.wallet import ADDRESS, AUTOPAY, CARD
from sessions_app.actions.classifier.writes import ACTING_READS, ANY_WRITE, SERIAL
from sessions_app.actions.kinds import KINDS, Kind, Tier

DENIALS = [*PASSWORD, *AUTOPAY, *SECURITY, *CARD, *ADDRESS, *LONE_PASSWORD]

_OVERRIDE = re.compile(r"[?&]_method=")
_MAY_ACT = re.compile(r"\?|xport|(?:log|sign)[-_]?o(?:ut|ff)[./\w]{0,6}$", re.IGNORECASE)
_ON_WRITES = [*DENIALS, *SERIAL, ANY_WRITE]
_ON_READS = [NEW_PASSWORD, *ACTING_READS]


def method_of(facts: Facts, declared: Kind) -> str:
    """The method as it counts: an unstated one follows the declared kind, and a GET can carry a write."""
    method = facts.method.strip().upper() or ("GET" if KINDS[declared].tier is Tier.PARALLEL else "POST")
    carries_write = facts.graphql_type.lower() == "mutation" or "_method" in facts.fields or _OVERRIDE.search(facts.url)
    return "POST" if carries_write and method in READ_METHODS else method


def guess(facts: Facts, method: str, declared: Kind) -> Sign | None:
    """The first sign that shows, or None for a plain read."""
    if method not in READ_METHODS or KINDS[declared].tier is not Tier.PARALLEL:
        return _first(_ON_WRITES, facts)
    if declared is Kind.FILL_FORM:
        return _first(DENIALS, facts)
    if not (facts.fields or _MAY_ACT.search(facts.url)):
        return None  # Most of all traffic, and no sign on reads could show in it.
    sign = _first(_ON_READS, facts)
    # A link that turns out to act is judged like any write.
    return _first([*DENIALS, *SERIAL, sign], facts) if sign else None


def _first(signs: Iterable[Sign], facts: Facts) -> Sign | None:
    return first_shown(signs, gather(facts, Address.parse(facts.url)))
