"""Turns a name, a path segment or a label into the concepts of the vocabulary."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

Concepts = frozenset[str]
Meanings = tuple[Concepts, ...]
Phrase = tuple[str, ...]

UNKNOWN: Concepts = frozenset({"unknown"})
LONGEST_WORD = 40

# A capitalised or lower-case word, an acronym, a number, or one character of a script that has no spaces.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]")
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060\ufeff]")
_ID = re.compile(r"(?<![A-Za-z0-9])(?=[A-Fa-f-]{0,40}\d)[0-9A-Fa-f-]{8,}(?![A-Za-z0-9])")


def _split(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _index(concepts: dict[str, str]) -> dict[Phrase, Concepts]:
    meanings = defaultdict(set)
    for concept, phrases in concepts.items():
        for phrase in phrases.split(","):
            meanings[tuple(_split(phrase))].add(concept)
    return {phrase: frozenset(found) for phrase, found in meanings.items()}


_VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
THINGS = frozenset(_VOCABULARY["things"]) | UNKNOWN
MODIFIERS = frozenset(_VOCABULARY["modifiers"])
_PHRASES = _index(_VOCABULARY["modifiers"] | _VOCABULARY["things"])
_LONGEST_PHRASE = max(map(len, _PHRASES))
_WORDS = {word for phrase in _PHRASES for word in phrase}
_UNMISTAKABLE = re.compile("(password|passwd|pwd|address|checkout)")


@lru_cache(maxsize=4096)
def read(text: str) -> Meanings:
    """What each phrase of the text means, in order. Numbers and hexadecimal ids mean nothing."""
    plain = _ID.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)))
    return tuple(_phrases([part for word in _split(plain) for part in _unglued(word)]))


def gist(meanings: Iterable[Concepts]) -> Concepts:
    """Every concept, and those of the last noun again with a `$`: "email settings" is about `settings$`, not e-mail."""
    found: set[str] = set()
    subject: Concepts = frozenset()
    for meaning in meanings:
        found |= meaning
        if meaning <= THINGS:
            subject = meaning
    return frozenset(found | {f"{concept}$" for concept in subject})


def _phrases(words: list[str]) -> Iterator[Concepts]:
    start = 0
    while start < len(words):
        length, meaning = _longest_phrase(words[start : start + _LONGEST_PHRASE])
        if meaning is not UNKNOWN or not words[start].isdigit():
            yield meaning
        start += length


def _longest_phrase(words: list[str]) -> tuple[int, Concepts]:
    for length in range(len(words), 0, -1):
        if meaning := _PHRASES.get(tuple(words[:length])):
            return length, meaning
    return 1, UNKNOWN


def _known(word: str) -> str | None:
    """The word as the vocabulary has it, which is mostly the singular."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((form for form in forms if form in _WORDS and (form == word or len(form) > 2)), None)


def _unglued(word: str) -> list[str]:
    """`changepassword` is two words. A split counts only if every part is known, so `passport` stays whole."""
    if len(word) <= LONGEST_WORD and (parts := _known_parts(word)):
        return parts
    return [part for part in _UNMISTAKABLE.split(word) if part]


def _known_parts(word: str) -> list[str] | None:
    if known := _known(word):
        return [known]
    splits: dict[int, list[str]] = {0: []}
    for end in range(2, len(word) + 1):
        options = [
            [*before, part] for start, before in splits.items() if end - start > 1 and (part := _known(word[start:end]))
        ]
        if options:
            splits[end] = min(options, key=len)
    return splits.get(len(word))
