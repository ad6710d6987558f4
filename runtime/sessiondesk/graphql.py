"""The names in a GraphQL document: its operations, their top-level fields and their arguments."""

import re
from dataclasses import dataclass, field

_OPENING = re.compile(r"(?:[\s,\ufeff]++|#[^\r\n]*+)*+(?:(?:query|mutation|subscription|fragment)\b[^{]*+)?\{")
_TOKEN = re.compile(
    r'"""(?:\\"""|.)*?(?:"""|\Z)|"(?:\\.|[^"\\])*+"?|#[^\r\n]*|(\.\.\.|[$@]?[A-Za-z_]\w*|[{}():])', re.S
)
_KEYWORDS = ("query", "mutation", "subscription", "fragment")


@dataclass
class Document:
    """Every operation counts, whichever one the request selects, so a mutation cannot hide behind a query."""

    types: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)


def read_document(text: str) -> Document | None:
    """The names in the text, with strings and comments skipped. None if it is not GraphQL."""
    if not _OPENING.match(text):
        return None
    tokens = [token for token in _TOKEN.findall(text) if token]
    reader = _Reader()
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        reader.read(before, token, after)
    return reader.document


class _Reader:
    def __init__(self) -> None:
        self.document = Document()
        self.parentheses = 0
        self.at_top: list[bool] = []  # For each open brace: are its fields top-level ones?
        self.inline_fragment = False

    def read(self, before: str, token: str, after: str) -> None:
        if token in ("(", ")"):
            self.parentheses = max(0, self.parentheses + (1 if token == "(" else -1))
        elif self.parentheses:
            if after == ":" and token.isidentifier():
                self.document.arguments.append(token)
        elif token == "{":
            self._open(before)
        elif token == "}":
            del self.at_top[-1:]
        elif not self.at_top:
            self._heading(before, token)
        else:
            self._selection(before, token, after)

    def _open(self, before: str) -> None:
        if not self.at_top and before in ("", "}"):
            self.document.types.append("query")
        self.at_top.append(not self.at_top or (self.inline_fragment and self.at_top[-1]))
        self.inline_fragment = False

    def _heading(self, before: str, token: str) -> None:
        if before in ("", "}") and token in _KEYWORDS:
            self.document.types.append(token)
        elif before in _KEYWORDS[:3] and token.isidentifier():
            self.document.names.append(token)

    def _selection(self, before: str, token: str, after: str) -> None:
        if token == "...":
            self.inline_fragment = after == "on" or not after.isidentifier()
        elif self.at_top[-1] and token.isidentifier() and after != ":" and before != "..." and not self.inline_fragment:
            self.document.fields.append(token)
