"""The runtime speaks English. What it says to people is marked here, so that the desk's pages can translate it."""

WITH_BLANKS: set[str] = set()


def gettext_noop(phrase: str) -> str:
    """Each `{}` stands for a value or another phrase. Mark such a phrase on import, or the desk will not know it."""
    if "{}" in phrase:
        WITH_BLANKS.add(phrase)
    return phrase
