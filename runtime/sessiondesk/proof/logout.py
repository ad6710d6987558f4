"""The requests that a recipe describes: the probe, the logout and the token refresh."""

from dataclasses import replace

from .credential import Credential
from .csrf import csrf_tokens
from .reply import Reply, dig
from .site import Site


def probe(site: Site, credential: Credential) -> Reply:
    return site.get(site.recipe.get("probe", {}).get("path", "/"), credential)


def log_out(site: Site, page: Reply) -> Reply:
    """`page` is the probe's reply, which usually holds the anti-forgery token."""
    step = site.recipe["logout"]
    told = step.get("csrf", {})
    if "page" in told:
        page = site.get(told["page"], page.credential)
    fields, headers = csrf_tokens(told, page, site.url(step["path"]))
    given = {name: _with_tokens(value, site, page.credential) for name, value in step["fields"].items()}
    return site.submit(step, page.credential, fields | given, headers)


def refresh(site: Site, credential: Credential) -> Reply:
    """Trades the refresh token for new tokens, which the reply's credential then holds."""
    step, token = site.recipe["bearer"]["refresh"], site.refresh_token(credential)
    reply = site.submit(step, credential, step["fields"] | ({step["field"]: token} if token else {}), {})
    renewed = replace(
        reply.credential,
        access_token=dig(reply.text, step["new_access_token"]) or credential.access_token,
        refresh_token=dig(reply.text, step["new_refresh_token"]) or credential.refresh_token,
    )
    return replace(reply, credential=renewed)


def _with_tokens(value: str, site: Site, credential: Credential) -> str:
    tokens = {"{access_token}": site.access_token(credential), "{refresh_token}": site.refresh_token(credential)}
    return tokens.get(value, value)
