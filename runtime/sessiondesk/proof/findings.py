"""Every conclusion that a check can reach, in the words that a person reads on the receipt."""

from typing import Literal, NamedTuple

from sessiondesk.phrases import gettext_noop

Verdict = Literal["verified_gone", "still_valid", "inconclusive", "unverifiable"]


class Finding(NamedTuple):
    verdict: Verdict
    detail: str

    @property
    def settled(self) -> bool:
        """No later check can add anything, so the credential can be forgotten."""
        return self.verdict in ("verified_gone", "unverifiable")

    def about(self, *subjects: str) -> "Finding":
        return self._replace(detail=self.detail.format(*subjects))


GONE = Finding("verified_gone", gettext_noop("The login worked before logout, and the site refuses it now."))

ACCEPTED = Finding("still_valid", gettext_noop("The site still accepts the old login. {}"))
REFRESHED = Finding("still_valid", gettext_noop("The old refresh token still gets a new login from the site. {}"))

NEVER_OPENED = Finding("unverifiable", gettext_noop("The session ended before its browser had opened."))
NO_PROBE = Finding(
    "unverifiable", gettext_noop("The site has no recipe with a probe, so the login could not be checked.")
)
NEVER_SIGNED_IN = Finding(
    "unverifiable",
    gettext_noop("This browser never sent the site a sign-in or any other form, and the site showed it as signed out."),
)

OPEN_TO_ANYONE = Finding(
    "inconclusive", gettext_noop("The probe shows the signed-in text even without a login, so it cannot tell.")
)
NOT_SIGNED_IN = Finding(
    "inconclusive",
    gettext_noop("The site refused the login even before logout. It may never have signed in, or had signed out."),
)
NO_CONTROL = Finding("inconclusive", gettext_noop("Before logout the probe got {}, without the signed-in text."))
NO_ANSWER = Finding(
    "inconclusive", gettext_noop("After logout the probe got {}, which is not the site's signed-out answer.")
)
RECIPE_DIFFERS = Finding(
    "inconclusive",
    gettext_noop(
        "After logout the probe got {}, as it does without a login, but that does not match the recipe's {}. "
        "An admin should test the recipe."
    ),
)
REFRESH_UNPROVED = Finding(
    "inconclusive", gettext_noop("The site refuses the old login, but its refresh token could not be checked.")
)
PROVIDER_REMAINS = Finding(
    "inconclusive",
    gettext_noop(
        "The site refuses the old login, but the browser was also signed in at {}, which can sign it back in."
    ),
)
