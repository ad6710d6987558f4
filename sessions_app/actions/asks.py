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
from sessions_app.sessions.sites import registered_site


def classify_for_tenant(tenant_id: UUID, address: Address, facts: Facts, *, declared: str | None = None) -> Decision:
    site = registered_site(address, tenant_id=tenant_id)
    return classify(facts, declared=declared, rules=site.recipe.get("rules", ()) if site else ())


def classify_in_session(
    site: Site | Holder, address: Address, facts: Facts, *, declared: str | None = None, alone: bool = False
) -> Decision:
    """By the rules of the session's own site, or else of the registered site that covers the address.

    Since a session without a recipe opened, an admin may have registered its site under another name. `alone` says
    that none has, which saves looking.
    """
    if address.origin in (site.origin, *site.recipe.get("extra_origins", ())) and (site.recipe or alone):
        return classify(facts, declared=declared, rules=site.recipe.get("rules", ()))
    return classify_for_tenant(site.tenant_id, address, facts, declared=declared)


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
