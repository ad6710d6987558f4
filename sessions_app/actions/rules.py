"""An admin's rules for one site: what they may say, and which of them a request meets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from urllib.parse import unquote

from django.utils.translation import gettext as _

from sessiondesk.addresses import Address
from sessiondesk.bodies import form_fields
from sessiondesk.facts import READ_METHODS
from sessions_app.actions.kinds import Kind, Tier, known_kind, parse_kind, tier_of

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class RuleError(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True, slots=True)
class Rule:
    """In `path`, `{name}` or `*` stands for one segment, and a final `*` for everything below."""

    method: str
    path: str
    kind: Kind
    object: str
    segments: tuple[str, ...]
    query: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def tier(self) -> Tier:
        return tier_of(self.kind)

    @property
    def target(self) -> tuple[str, tuple[str, ...], tuple[tuple[str, str], ...]]:
        """Equal for two rules that meet the same requests."""
        return self.method, self.segments, self.query

    @property
    def is_exact(self) -> bool:
        return not any(map(_is_open, self.segments))

    @property
    def precedence(self) -> tuple[int, ...]:
        """A denial comes first, then the narrowest rule, so the order of a recipe's rules never matters."""
        fixed = sum(not _is_open(segment) for segment in self.segments)
        return self.tier is Tier.DENIED, fixed, len(self.query), self.is_exact, self.tier is Tier.SERIAL

    def covers_method(self, method: str) -> bool:
        """A denial of one kind of write holds for the others: frameworks take PUT, PATCH and POST alike."""
        if self.tier is Tier.DENIED and self.method not in READ_METHODS:
            return method not in READ_METHODS
        return method == self.method or (self.method, method) == ("GET", "HEAD")

    def covers(self, address: Address) -> bool:
        found = _segments(address.path)
        if self.segments[-1:] == ("*",) and ".." not in found:
            found = found[: len(self.segments)]
        return len(found) == len(self.segments) and all(map(_fits, self.segments, found)) and self._has_query(address)

    def object_at(self, address: Address) -> str:
        values = dict(zip(self.segments, _segments(address.path), strict=False))
        return _PLACEHOLDER.sub(lambda match: values.get(match[0].casefold(), ""), self.object)

    def _has_query(self, address: Address) -> bool:
        """A repeated parameter could mean either value, so it meets a denial by any and another rule only by all."""
        sent = list(form_fields(address.query)) if self.query else []
        values = [(wanted, {value for name, value in sent if name == key}) for key, wanted in self.query]
        return all(wanted in found if self.tier is Tier.DENIED else found == {wanted} for wanted, found in values)


def rule_for(rules: Sequence[Mapping[str, str]], method: str, address: Address) -> Rule | None:
    met = [rule for rule in map(read_rule, rules) if rule.covers_method(method) and rule.covers(address)]
    return max(met, key=lambda rule: rule.precedence, default=None)


def read_rule(rule: Mapping[str, str]) -> Rule:
    return _rule(rule.get("method", "POST"), rule["path"], rule["kind"], rule.get("object", ""))


def check_rule(data: Mapping[str, str]) -> Rule:
    """Refuse a rule that is mistyped, or that the gate would never follow."""
    if not known_kind(data["kind"]):
        nearest = get_close_matches(data["kind"], Kind.values, n=1, cutoff=0)[0]
        raise RuleError("kind", _("This is not a kind of action. The nearest is %s.") % nearest)
    rule = read_rule(data)
    if rule.tier is Tier.PARALLEL and rule.method not in (*READ_METHODS, "POST"):
        raise RuleError("kind", _("A %s request always writes, so it cannot be a read.") % rule.method)
    if "#" in rule.path or any(re.search(r"[*{}]", part) and not _is_open(part) for part in rule.segments):
        raise RuleError("path", _("Use * or {name} only for a whole part of the path, as in /orders/{id}/cancel."))
    if missing := [name for name in _PLACEHOLDER.findall(rule.object) if f"{{{name.casefold()}}}" not in rule.segments]:
        raise RuleError("object", _("The path has no {%s} to fill this in from.") % missing[0])
    return rule


@lru_cache(maxsize=4096)
def _rule(method: str, path: str, kind: str, object: str) -> Rule:
    bare, _mark, query = path.partition("?")
    return Rule(method.upper(), path, parse_kind(kind), object, _segments(bare), tuple(form_fields(query)))


def _segments(path: str) -> tuple[str, ...]:
    """As a forgiving server reads it, so that /Pay/, //pay and /%70ay;x all meet a rule for /pay."""
    parts = (part.partition(";")[0] for part in unquote(path).casefold().split("/"))
    return tuple(part for part in parts if part)


def _is_open(segment: str) -> bool:
    return segment == "*" or _PLACEHOLDER.fullmatch(segment) is not None


def _fits(wanted: str, found: str) -> bool:
    return wanted == found or (_is_open(wanted) and found != "..")
