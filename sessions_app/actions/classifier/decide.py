"""Weighs the declared kind against what the request shows."""

from collections.abc import Mapping, Sequence

from sessions_app.actions.classifier.facts import Decision, Facts
from sessions_app.actions.kinds import Kind, Tier, parse_kind, tier_of


def classify(facts: Facts, *, declared: str | None = None, rules: Sequence[Mapping[str, str]] = ()) -> Decision:
    kind = Kind.VIEW_PAGE if declared is None else parse_kind(declared)
    if tier_of(kind) is Tier.PARALLEL and facts.method.upper() not in ("", "GET", "HEAD", "OPTIONS"):
        return Decision(Kind.OTHER_WRITE, Tier.SERIAL, "The request writes to the site.")
    return Decision(kind, tier_of(kind), "The agent declared this kind.")
