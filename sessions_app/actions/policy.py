"""An admin's changes to a site: registering it, its recipe and its rules. A refused change leaves the old in force."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from sessions_app.actions.rules import RuleError, check_rule, read_rule
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict, Invalid
from sessions_app.core.scoping import not_found, one
from sessions_app.core.transactions import writing
from sessions_app.sessions.models import Host, Site
from sessions_app.sessions.recipes import RecipeError, check_recipe, editing, parse_recipe
from sessions_app.sessions.sites import domain_of, parse_address

_KEY = re.compile(r"(?:rules\[\d+\]\.)?([\w.]*)")


def version_of(site: Site) -> str:
    """A form carries this, so that it cannot overwrite a change that it has not seen."""
    return hashlib.sha256(site.recipe_text.encode()).hexdigest()[:16]


@writing()
def register_site(*, actor: Actor, origin: str, recipe_text: str | None = None) -> Site:
    """Registering twice is a success. Without `recipe_text` the site keeps the recipe that it has."""
    actor.require_admin()
    address = parse_address(origin, field="origin")
    site, _new = Site.unscoped.select_for_update().get_or_create(
        tenant_id=actor.in_tenant, origin=address.origin, defaults={"domain": domain_of(address)}
    )
    _set_registered(site, True, actor=actor)
    return site if recipe_text is None else _store(site, recipe_text, actor=actor)


@writing()
def unregister_site(*, actor: Actor, site_id: UUID) -> Site:
    """The row stays, since sessions in history point to it."""
    site = _store(_locked(actor, site_id), "", actor=actor)
    _set_registered(site, False, actor=actor)
    return site


@writing()
def save_recipe(*, actor: Actor, site_id: UUID, text: str, seen: str) -> Site:
    return _store(_editable(actor, site_id, seen), text, actor=actor)


@writing()
def save_recipe_values(*, actor: Actor, site_id: UUID, values: Mapping[str, object], seen: str) -> Site:
    site = _editable(actor, site_id, seen)
    return _store(site, editing.with_values(site.recipe_text, values), actor=actor)


@writing()
def add_rule(*, actor: Actor, site_id: UUID, method: str, path: str, kind: str, object: str = "") -> Site:
    """A rule for the same method and path is replaced."""
    site = _editable(actor, site_id)
    rule = _checked_rule({"method": method, "path": path, "kind": kind, "object": object or None})
    text, target = site.recipe_text, read_rule(rule).target
    for index, old in reversed(list(enumerate(site.recipe.get("rules", ())))):
        if read_rule(old).target == target:
            text = editing.without_rule(text, index)
    return _store(site, editing.with_rule(text, rule), actor=actor)


@writing()
def remove_rule(*, actor: Actor, site_id: UUID, number: int, seen: str) -> Site:
    site = _editable(actor, site_id, seen)
    if not 1 <= number <= len(site.recipe.get("rules", ())):
        raise not_found()
    return _store(site, editing.without_rule(site.recipe_text, number - 1), actor=actor)


def _locked(actor: Actor, site_id: UUID) -> Site:
    site = one(Site.visible_to(actor).select_for_update(), site_id)
    actor.require_admin()
    return site


def _editable(actor: Actor, site_id: UUID, seen: str | None = None) -> Site:
    site = _locked(actor, site_id)
    if not site.registered:
        raise Conflict(_("Register this site first."))
    if seen not in (None, version_of(site)):
        raise Conflict(_("The recipe was changed after you opened this page. Open it again to see the change."))
    return site


def _set_registered(site: Site, registered: bool, *, actor: Actor) -> None:
    site.registered = registered
    if Site.unscoped.filter(pk=site.pk, registered=not registered).update(registered=registered):
        record("site.registered" if registered else "site.unregistered", site, actor=actor, site=site.origin)
        _tell_hosts()


def _store(site: Site, text: str, *, actor: Actor) -> Site:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    before, recipe = site.recipe, _checked_recipe(text) if text.strip() else {}
    if (text, recipe) != (site.recipe_text, before):
        site.recipe_text, site.recipe = text, recipe
        site.save(update_fields=["recipe", "recipe_text"])
        record("site.recipe_changed", site, actor=actor, site=site.origin, **_difference(before, recipe))
        _tell_hosts()
    return site


def _tell_hosts() -> None:
    announce(Host.objects.values_list("pk", flat=True))


def _checked_recipe(text: str) -> dict[str, Any]:
    try:
        recipe = parse_recipe(text)
    except RecipeError as error:
        raise _invalid(error) from None
    for number, rule in enumerate(recipe["rules"], 1):
        try:
            check_rule(rule)
        except RuleError as error:
            raise Invalid(f"rules[{number}].{error.key}: {error}") from None
    return recipe


def _checked_rule(data: Mapping[str, str | None]) -> dict[str, str]:
    try:
        rule: dict[str, str] = check_recipe({"rules": [data]})["rules"][0]
        return rule | {"kind": check_rule(rule).kind.value}
    except RecipeError as error:
        raise _invalid(RecipeError(str(error).replace("rules[1].", ""))) from None
    except RuleError as error:
        raise Invalid(error, field=error.key) from None


def _invalid(error: RecipeError) -> Invalid:
    """The message starts with its key, which is also the name of the field on a form."""
    key = _KEY.match(str(error))
    return Invalid(error, field=key[1] if key else "")


def _difference(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, list[str]]:
    """Rules in full, and other keys by name alone: a recipe's fixed fields could hold a secret."""
    old, new = ([f"{rule}: {rule.kind}" for rule in map(read_rule, each.get("rules", ()))] for each in (before, after))
    keys = sorted(key for key in {*before, *after} if (before.get(key) or None) != (after.get(key) or None))
    added, removed = [rule for rule in new if rule not in old], [rule for rule in old if rule not in new]
    return {name: items for name, items in {"keys": keys, "added": added, "removed": removed}.items() if items}
