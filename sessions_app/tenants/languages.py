"""The language in which the desk speaks to a person."""

from uuid import UUID

from django.conf import settings
from django.utils.translation import gettext as _

from sessions_app.core.actors import Actor
from sessions_app.core.errors import Invalid
from sessions_app.core.transactions import writing
from sessions_app.tenants.models import User


@writing()
def choose_language(*, actor: Actor, language: str) -> None:
    """For all their tenants and browsers. With no language, each browser decides."""
    actor.require_person()
    if language and language not in dict(settings.LANGUAGES):
        raise Invalid(_("The desk does not speak that language."), field="language")
    User.objects.filter(pk=actor.person_id).update(language=language)


@writing()
def note_browser_language(user: User, language: str) -> None:
    User.objects.filter(pk=user.pk).update(browser_language=language)


def language_of(user_id: UUID) -> str:
    chosen, last_seen = User.objects.values_list("language", "browser_language").get(pk=user_id)
    return chosen or last_seen or settings.LANGUAGE_CODE
