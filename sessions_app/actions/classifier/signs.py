"""A sign: what a request must show, and must not, to be of one kind.

A clue reads `sources: terms` and holds if one name from those sources satisfies every term. A term lists concepts,
of which one must be there (`card|wallet`) or none may (`!order|cart`). `email$` means that the name is about e-mail:
it is the last noun. Clues joined by ` / ` are alternatives.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

from sessions_app.actions.classifier.evidence import MARKS, SOURCES, Evidence
from sessions_app.actions.classifier.words import MODIFIERS, THINGS, Concepts
from sessions_app.actions.kinds import Kind

_KNOWN = MODIFIERS | THINGS | MARKS | {f"{thing}$" for thing in THINGS}


class Clue:
    def __init__(self, text: str) -> None:
        sources, terms = text.split(":")
        self.sources = sources.replace(",", " ").split()
        self.wanted = [frozenset(term.split("|")) for term in terms.split() if not term.startswith("!")]
        self.barred = frozenset(name for term in terms.split() if term.startswith("!") for name in term[1:].split("|"))
        if unknown := (self.barred.union(*self.wanted) - _KNOWN) | (set(self.sources) - SOURCES):
            raise ValueError(f"The clue {text!r} uses words that the vocabulary lacks: {sorted(unknown)}.")

    def holds(self, evidence: Evidence) -> bool:
        return any(self._fits(name) for source in self.sources for name in evidence[source])

    def _fits(self, name: Concepts) -> bool:
        return not any(map(name.isdisjoint, self.wanted)) and name.isdisjoint(self.barred)


class Sign:
    """All of `needs` must hold and nothing in `unless`. No site rule can lower a sign that is `certain`."""

    def __init__(self, kind: Kind, reason: str, *needs: str, unless: Sequence[str] = (), certain: bool = False) -> None:
        self.kind = kind
        self.reason = reason
        self.certain = certain
        self._needs = [_alternatives(need) for need in needs]
        self._unless = [clue for text in unless for clue in _alternatives(text)]
        # Without one concept from each of these the sign cannot show, which rules most signs out in a few look-ups.
        self._triggers = [frozenset(name for clue in need for name in clue.wanted[0]) for need in self._needs]

    def shows_in(self, evidence: Evidence, seen: Concepts) -> bool:
        if any(map(seen.isdisjoint, self._triggers)):
            return False
        return all(_any_holds(need, evidence) for need in self._needs) and not _any_holds(self._unless, evidence)


def first_shown(signs: Iterable[Sign], evidence: Evidence) -> Sign | None:
    seen = frozenset[str]().union(*chain.from_iterable(evidence.values()))
    return next((sign for sign in signs if sign.shows_in(evidence, seen)), None)


def _alternatives(text: str) -> list[Clue]:
    return [Clue(part) for part in text.split(" / ")]


def _any_holds(clues: list[Clue], evidence: Evidence) -> bool:
    return any(clue.holds(evidence) for clue in clues)
