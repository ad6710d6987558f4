"""What an agent says when it asks to act."""

from dataclasses import dataclass
from uuid import UUID

import orjson

from sessiondesk.addresses import Address
from sessions_app.actions.classifier import Decision, Facts, classify
from sessions_app.core.keys import fingerprint
from sessions_app.core.text import fold
from sessions_app.sessions.holders import Holder
from sessions_app.sessions.models import Site
from sessions_app.sessions.sites import registered_site, ruling_site


def classify_for_tenant(tenant_id: UUID, address: Address, facts: Facts, *, declared: str | None = None) -> Decision:
    return classify(facts, declared=declared, rules=_rules_of(ruling_site(address, tenant_id=tenant_id)))


def classify_in_session(
    site: Site | Holder, address: Address, facts: Facts, *, declared: str | None = None, alone: bool = False
) -> Decision:
    """By the rules of the registered site that covers the address; on an extra origin, by the session's site's too.

    Since a session without a recipe opened, an admin may have registered its site under another name. `alone` says
    that none has, which saves looking.
    """
    if address.origin == site.origin and (site.recipe or alone):
        return classify(facts, declared=declared, rules=_rules_of(site))
    rules = _rules_of(registered_site(address, tenant_id=site.tenant_id))
    if address.origin in site.recipe.get("extra_origins", ()):
        rules = [*rules, *_rules_of(site)]
    return classify(facts, declared=declared, rules=rules)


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
        alone = not holder.domain_is_registered
        return classify_in_session(holder, self.address, self.facts, declared=self.kind, alone=alone)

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
