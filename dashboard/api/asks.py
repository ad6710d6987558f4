"""The body that describes a request to a site, shared by classify, ask and start."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from dashboard.api.fields import Line, Name, Names, Sentence, Url
from sessiondesk.addresses import Address
from sessions_app.actions.asks import Ask
from sessions_app.actions.classifier import Facts
from sessions_app.sessions.sites import parse_address

Method = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^\s*[A-Za-z]{0,10}\s*$")]


class Strict(BaseModel):
    # A misspelt `fields` or `method` that was ignored would leave the gate less to go on.
    model_config = ConfigDict(extra="forbid")


class GraphQL(Strict):
    type: Name = ""
    name: Sentence = ""
    fields: Names = []


NO_OPERATION = GraphQL()


class RequestIn(Strict):
    url: Url
    method: Method | None = None
    kind: Name = Field("", description="What the agent says it is doing. The facts can only raise the tier.")
    fields: Names | None = Field(None, description="Names only, never values.")
    autocomplete: Names | None = None
    label: Sentence = Field("", description="The text of the control that sends it.")
    graphql: GraphQL | None = None

    def facts(self, address: Address) -> Facts:
        graphql = self.graphql or NO_OPERATION
        return Facts(
            url=address.url,
            method=self.method or "",
            fields=tuple(self.fields or ()),
            autocomplete=tuple(self.autocomplete or ()),
            label=self.label,
            graphql_type=graphql.type,
            graphql_name=graphql.name,
            graphql_fields=tuple(graphql.fields),
        )


class ActionIn(RequestIn):
    object: Line = Field("", description="The business object, such as an order. Writes need one.")
    context: Name = Field("", description="From the last whoami. Writes need it.")
    site_tenant: Name = Field("", description="Writes need it where the site has tenants.")
    amount: Name = ""
    reversible: bool | None = None
    window: Name = ""
    fingerprint: Line = Field("", description="Of the request's body, so that the approval covers that body alone.")
    identity_provider: Url | None = Field(None, description="For sign_in: the provider to name to the person.")

    def ask(self) -> Ask:
        address, provider = parse_address(self.url, field="url"), self.identity_provider
        return Ask(
            address=address,
            facts=self.facts(address),
            kind=self.kind or None,
            object=self.object,
            context=self.context,
            site_tenant=self.site_tenant,
            amount=self.amount,
            reversible=self.reversible,
            window=self.window,
            body_fingerprint=self.fingerprint,
            identity_provider=parse_address(provider, field="identity_provider").origin if provider else "",
        )
