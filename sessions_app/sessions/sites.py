"""What a site covers."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from uuid import UUID

from publicsuffixlist import PublicSuffixList

from sessiondesk.addresses import Address, AddressError
from sessions_app.core.errors import Invalid
from sessions_app.core.keys import fingerprint
from sessions_app.sessions.models import Site

_suffixes = cache(PublicSuffixList)


def parse_address(text: str, *, field: str) -> Address:
    try:
        return Address.parse(text)
    except AddressError as error:
        raise Invalid(error, field=field) from None


def redact(address: Address, *, tenant_id: UUID) -> str:
    return address.redacted(partial(fingerprint, tenant_id=tenant_id))


def domain_of(address: Address) -> str:
    """The registrable domain. An IP address, localhost or a bare suffix has none, and stands only for its origin."""
    return (address.is_named and _registrable(address.host)) or address.origin


@lru_cache(maxsize=4096)
def _registrable(host: str) -> str | None:
    domain: str | None = _suffixes().privatesuffix(host)
    return domain


def covers(origin: str, address: Address, *, extra_origins: Iterable[str] = ()) -> bool:
    if address.origin == origin or address.origin in extra_origins:
        return True
    site = Address.parse(origin)
    return domain_of(site) == domain_of(address) and address.scheme in (site.scheme, "https")


def registered_site(address: Address, *, tenant_id: UUID) -> Site | None:
    return next(iter(covering_sites(address, tenant_id=tenant_id)), None)


def covering_sites(address: Address, *, tenant_id: UUID) -> list[Site]:
    """The registered sites that cover the address, the nearest first."""
    registered = Site.unscoped.filter(tenant_id=tenant_id, domain=domain_of(address), registered=True)
    nearest_first = sorted(registered, key=lambda site: (site.origin != address.origin, len(site.origin)))
    return [site for site in nearest_first if covers(site.origin, address)]


def ruling_site(address: Address, *, tenant_id: UUID) -> Site | None:
    """Where the rules for an address are kept: at the site that covers it, or else one that lists its origin."""
    listing = Site.unscoped.filter(tenant_id=tenant_id, registered=True, recipe__extra_origins__0__isnull=False)
    return registered_site(address, tenant_id=tenant_id) or next(
        (site for site in listing.order_by("pk") if address.origin in site.recipe["extra_origins"]), None
    )


def site_at(address: Address, *, tenant_id: UUID) -> Site:
    """The registered site that covers the address, so that naming a subdomain escapes no recipe; else its own."""
    if site := registered_site(address, tenant_id=tenant_id):
        return site
    defaults = {"domain": domain_of(address)}
    return Site.unscoped.get_or_create(tenant_id=tenant_id, origin=address.origin, defaults=defaults)[0]


def recipe_link(site: Site, name: str) -> str | None:
    link: str | None = site.recipe.get("links", {}).get(name)
    return site.origin + link if link and link.startswith("/") else link


def security_page(site: Site) -> str:
    """Where a person can see and end their logins on the site, as far as the desk knows."""
    return recipe_link(site, "security") or f"{site.origin}/"


def is_familiar(site: Site, *, user_id: UUID) -> bool:
    """False where only an agent has named the site, which may then be a look-alike."""
    return site.registered or site.confirmed_by.filter(pk=user_id).exists()
