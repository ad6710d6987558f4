"""The tier table, drawn from the data that the gate runs."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from dashboard.web.core.pages import PageRequest, page
from sessions_app.actions.classifier.guess import DENIALS
from sessions_app.actions.kinds import KINDS, TIER_RULES, Kind, Tier, kinds_in


@page(agents=True)
def tiers(request: PageRequest) -> HttpResponse:
    return render(request, "sites/tiers.html", tier_table())


def tier_table() -> dict[str, Any]:
    """Also the source of docs/tiers.md."""
    return {"tiers": [_tier(tier) for tier in Tier]}


def _tier(tier: Tier) -> dict[str, Any]:
    kinds = [{"kind": kind, "info": KINDS[kind], "signs": _signs(kind)} for kind in kinds_in(tier)]
    return {"tier": tier, "rule": TIER_RULES[tier], "kinds": kinds}


def _signs(kind: Kind) -> list[str]:
    return list(dict.fromkeys(gettext(sign.reason) for sign in DENIALS if sign.kind is kind))
