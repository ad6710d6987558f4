"""Try a request against the gate, and see the rules in force."""

import re
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import OVERSEERS, PageRequest, page
from dashboard.web.sites.rules import new_rule_url
from dashboard.web.sites.shown import KIND_CHOICES, METHOD_CHOICES, rules_of, tier_tag
from sessiondesk.addresses import Address
from sessiondesk.bodies import form_fields
from sessions_app.actions.asks import classify_for_tenant
from sessions_app.actions.classifier import Facts
from sessions_app.actions.classifier.evidence import ROUTING
from sessions_app.actions.kinds import TIER_RULES, Tier, parse_kind
from sessions_app.actions.models import Action, Request
from sessions_app.core.actors import Actor
from sessions_app.sessions.models import Site
from sessions_app.sessions.sites import parse_address, ruling_site

RECENT = 10
GRAPHQL = [("", _("Not GraphQL")), ("query", "query"), ("mutation", "mutation")]


class Trial(forms.Form):
    method = forms.ChoiceField(label=_("Method"), choices=METHOD_CHOICES, initial="POST")
    url = forms.CharField(label=_("Address"), help_text=_("Such as shop.example/account/address"))
    names = forms.CharField(
        label=_("Field names"), required=False, max_length=20_000, help_text=_("Names only, such as: street, zip")
    )
    button = forms.CharField(label=_("Text on the button"), required=False, max_length=200)
    kind = forms.ChoiceField(
        label=_("What the agent says it is"), choices=[("", _("Not stated")), *KIND_CHOICES], required=False
    )
    graphql_type = forms.ChoiceField(label=_("GraphQL operation"), choices=GRAPHQL, required=False)
    graphql_name = forms.CharField(label=_("Operation's name"), required=False, max_length=200)


@page(roles=OVERSEERS)
def policy(request: PageRequest) -> HttpResponse:
    """The trial is a POST, though it changes nothing: a pasted address may hold a token, and URLs get logged."""
    actor, outcome = request.actor, None
    form = form_for(request, Trial, initial={"url": request.GET.get("url", "")})
    if form.is_valid():
        with refusals_on(form):
            outcome = _outcome(actor, **form.cleaned_data)
    with_rules = Site.visible_to(actor).filter(registered=True, recipe__rules__0__isnull=False).order_by("origin")
    rules = [(site, rules_of(site)) for site in with_rules]
    return render_form(request, form, "sites/policy.html", outcome=outcome, sites=rules, recent=_recent(actor))


def _outcome(actor: Actor, *, method: str, url: str, names: str, button: str, kind: str, **graphql: Any) -> object:
    address = parse_address(url, field="url")
    facts = Facts(address.url, method, tuple(re.findall(r"[^\s,;]+", names)), label=button, **graphql)
    decision = classify_for_tenant(actor.in_tenant, address, facts, declared=kind or None)
    site = ruling_site(address, tenant_id=actor.in_tenant)
    return {
        "decision": decision,
        "tier": tier_tag(decision.tier),
        "effect": TIER_RULES[decision.tier],
        "origin": address.origin,
        "rule_url": site and new_rule_url(site, method=method, path=_rule_path(address), kind=decision.kind.value),
    }


def _rule_path(address: Address) -> str:
    """A rule for a bare /index.php would cover the whole site. The rest of a query could hold a token."""
    route = urlencode(
        [(name, value) for name, value in form_fields(address.query) if ROUTING.fullmatch(name)], safe="/"
    )
    return f"{address.path}?{route}" if route else address.path


def _recent(actor: Actor) -> list[tuple[Action, object, object]]:
    """The admin's own agents' latest stopped requests: the ones that a rule might be wanted for."""
    own = Action.owned_by(actor).exclude(kind__in=Request.values).order_by("-id")
    # One query for each tier, so that each is answered from its own partial index.
    found = [action for tier in (Tier.SERIAL, Tier.DENIED) for action in own.filter(tier=tier.value)[:RECENT]]
    latest = sorted(found, key=lambda action: action.pk, reverse=True)[:RECENT]
    return [(action, parse_kind(action.kind).label, tier_tag(Tier(action.tier))) for action in latest]
