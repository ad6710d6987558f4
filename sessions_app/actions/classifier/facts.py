"""What the classifier is told, and what it answers."""

from dataclasses import dataclass

from sessions_app.actions.kinds import Kind, Tier


@dataclass(frozen=True, slots=True)
class Facts:
    """A request without its values. An empty `method` means that the caller did not state one."""

    url: str
    method: str = ""
    fields: tuple[str, ...] = ()
    autocomplete: tuple[str, ...] = ()
    label: str = ""
    graphql_type: str = ""
    graphql_name: str = ""
    graphql_fields: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Decision:
    """`rule` names the site rule that applied, `lowered` says that it lowered the tier, and `object` is its object.

    `reason` is one of a fixed set of sentences, so it holds nothing from the request and a page can translate it.
    """

    kind: Kind
    tier: Tier
    reason: str
    rule: str = ""
    lowered: bool = False
    object: str = ""
