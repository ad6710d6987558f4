"""What a recipe may say. docs/recipes.md explains each key."""

from typing import Annotated, Literal, Self

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, model_validator

from . import values as v


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Probe(Section):
    path: v.PathOrUrl
    signed_in_text: v.Text
    signed_out_status: v.Statuses
    signed_out_text: v.Text | None = None
    signed_out_location: v.Text | None = None

    @model_validator(mode="after")
    def signed_out_answer_is_explicit(self) -> Self:
        if not self.signed_out_text and any(status < 300 for status in self.signed_out_status):
            raise ValueError(_("needs signed_out_text when signed_out_status is 2xx, since any page can answer 200"))
        return self


class Csrf(Section):
    page: v.PathOrUrl | None = None
    cookie: v.Text | None = None
    field: v.Text | None = None
    header: v.Header | None = None

    @model_validator(mode="after")
    def token_has_somewhere_to_go(self) -> Self:
        if self.cookie and not (self.field or self.header):
            raise ValueError(_("needs a field or a header to send the cookie's value in"))
        return self


class Logout(Section):
    method: Annotated[Literal["GET", "POST", "PUT", "DELETE"], v.Upper] = "POST"
    path: v.PathOrUrl
    encoding: Literal["form", "json"] = "form"
    fields: v.Fields = {}
    csrf: Csrf | None = None


class Refresh(Section):
    storage_key: v.Text | None = None
    json_path: v.Text | None = None
    path: v.PathOrUrl
    field: v.Text = "refresh_token"
    encoding: Literal["form", "json"] = "form"
    fields: v.Fields = {}
    refused_status: v.Statuses = [400, 401]
    new_access_token: v.Text = "access_token"
    new_refresh_token: v.Text = "refresh_token"


class Bearer(Section):
    storage_key: v.Text
    json_path: v.Text | None = None
    header: v.Header = "Authorization"
    scheme: v.Header | Literal[""] = "Bearer"
    refresh: Refresh | None = None


class Tenant(Section):
    path: v.PathOrUrl
    json_path: v.Text | None = None
    header: v.Header | None = None
    text: v.Template | None = None
    segment: v.PathTemplate | None = None
    fields: v.Names = []
    switch: v.Path | None = None

    @model_validator(mode="after")
    def has_one_source(self) -> Self:
        if sum(source is not None for source in (self.json_path, self.header, self.text)) != 1:
            raise ValueError(_("needs exactly one of json_path, header and text"))
        return self


class Links(Section):
    change_password: v.PathOrUrl | None = None
    change_card: v.PathOrUrl | None = None
    change_address: v.PathOrUrl | None = None
    change_security: v.PathOrUrl | None = None
    change_autopay: v.PathOrUrl | None = None
    security: v.PathOrUrl | None = None


class Rule(Section):
    method: Annotated[Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"], v.Upper] = "POST"
    path: v.Path
    kind: v.Word
    object: v.Text | None = None


class Recipe(Section):
    environment: v.Word | None = None
    extra_origins: v.Origins = []
    identity_providers: v.Origins = []
    keep_provider_cookies: bool = False
    websockets: bool = False
    probe: Probe | None = None
    logout: Logout | None = None
    bearer: Bearer | None = None
    tenant: Tenant | None = None
    links: Links | None = None
    rules: Annotated[list[Rule], Field(max_length=200)] = []

    @model_validator(mode="after")
    def credentials_stay_on_the_site(self) -> Self:
        for key, target in self._credentialed_targets().items():
            if target and not target.startswith("/") and v.origin_of(target) not in self.extra_origins:
                raise ValueError(f"{key}: " + _("must be a path, or an address on one of extra_origins"))
        return self

    def _credentialed_targets(self) -> dict[str, str | None]:
        refresh = self.bearer.refresh if self.bearer else None
        sections = {"probe": self.probe, "logout": self.logout, "tenant": self.tenant, "bearer.refresh": refresh}
        csrf_page = self.logout.csrf.page if self.logout and self.logout.csrf else None
        return {f"{name}.path": each.path for name, each in sections.items() if each} | {"logout.csrf.page": csrf_page}
