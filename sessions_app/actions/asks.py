"""What an agent says when it asks to act."""

from dataclasses import dataclass
from uuid import UUID

import orjson

from sessiondesk.addresses import Address
from sessions_app.actions.classifier import Decision, Facts, classify
from sessions_app.actions.kinds import Tier
from sessions_app.actions.rules import read_rule
from sessions_app.core.keys import fingerprint
from sessions_app.core.text import fold
from sessions_app.sessions.holders import Holder
from sessions_app.sessions.models import Site
from sessions_app.sessions.sites import covering_sites, ruling_site


def classify_for_tenant(tenant_id: UUID, address: Address, facts: Facts, *, declared: str | None = None) -> Decision:
    rules = _rules_at(address, tenant_id) or _rules_of(ruling_site(address, tenant_id=tenant_id))
    return classify(facts, declared=declared, rules=rules)


def classify_in_session(
    site: Site | Holder, address: Address, facts: Facts, *, declared: str | None = None, alone: bool = False
) -> Decision:
    """`alone` says that no other site is registered on the domain of the session's own, which saves looking."""
    if alone and address.origin == site.origin:
        return classify(facts, declared=declared, rules=_rules_of(site))
    rules = _rules_at(address, site.tenant_id)
    if address.origin in site.recipe.get("extra_origins", ()):
        rules += _rules_of(site)
    return classify(facts, declared=declared, rules=rules)


def _rules_at(address: Address, tenant_id: UUID) -> list[dict[str, str]]:
    """The nearest site's rules, and the denials of the others: registering a subdomain must not lift one."""
    sites = covering_sites(address, tenant_id=tenant_id)
    return [
        rule for site in sites for rule in _rules_of(site) if site is sites[0] or read_rule(rule).tier is Tier.DENIED
    ]


def _rules_of(site: Site | Holder | None) -> list[dict[str, str]]:
    return site.recipe.get("rules", []) if site else []


@dataclass(frozen=True, slots=True, kw_only=True)
class Ask:
    address: Address
    facts: Facts
    kind: str | None = None
    object: str = ""
    context: str = ""
    site_tenant: str = ""
    amount: str = ""
    reversible: bool | None = None
    window: str = ""
    body_fingerprint: str = ""
    identity_provider: str = ""

    def decide(self, holder: Holder) -> Decision:
        return classify_in_session(holder, self.address, self.facts, declared=self.kind, alone=holder.site_is_alone)

    def digest(self, holder: Holder, kind: str) -> str:
        """Everything that an approval covers. The context and the window may change between asking and starting."""
        facts = self.facts
        request = [facts.method, self.address.url, sorted(facts.fields), self.body_fingerprint]
        graphql = [facts.graphql_type, facts.graphql_name, sorted(facts.graphql_fields)]
        shown = [kind, fold(self.object), self.amount, self.reversible, fold(self.site_tenant), self.identity_provider]
        return fingerprint(orjson.dumps([request, graphql, shown]).decode(), tenant_id=holder.tenant_id)

    def object_key(self, holder: Holder) -> str:
        """A site rule's name for the object comes first: two agents may call one order by different names."""
        name = self.decide(holder).object or self.object
        return fingerprint(f"{holder.identity_id}:{fold(name)}", tenant_id=holder.tenant_id)
