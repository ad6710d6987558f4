"""Kinds and rules, as these pages show them."""

from typing import Any

from django.utils.safestring import SafeString

from dashboard.web.core.marks import tag
from sessions_app.actions.kinds import Tier, kinds_in
from sessions_app.actions.rules import Rule, read_rule
from sessions_app.sessions.models import Site

TONES = {Tier.PARALLEL: "good", Tier.SERIAL: "warning", Tier.DENIED: "danger"}

METHOD_CHOICES = [(method, method) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")]
KIND_CHOICES: list[Any] = [(tier.label, [(kind.value, kind.label) for kind in kinds_in(tier)]) for tier in Tier]


def tier_tag(tier: Tier) -> SafeString:
    return tag(tier.label, TONES[tier])


def rules_of(site: Site) -> list[tuple[Rule, SafeString]]:
    return [(rule, tier_tag(rule.tier)) for rule in map(read_rule, site.recipe.get("rules", ()))]
