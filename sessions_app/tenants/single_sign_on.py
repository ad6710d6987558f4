"""Whose account it is, when the identity provider vouches for an e-mail address for the first time."""

from django.utils.translation import gettext as _

from sessions_app.audit.trail import record_each
from sessions_app.core.actors import Actor, Via
from sessions_app.core.errors import Forbidden
from sessions_app.core.transactions import writing
from sessions_app.tenants import links
from sessions_app.tenants.models import Link, Membership, User


@writing()
def account_vouched_for(*, email: str, invitation: str = "") -> User:
    """The account with that address, or a new one if the person holds an invitation to it. There is no sign-up."""
    email = email.strip().lower()
    if invitation and links.read_link(invitation, Link.Purpose.INVITATION).email == email:
        links.accept_invitation(token=invitation, signed_in=User.objects.get_or_create(email=email)[0])
    user = User.objects.filter(email=email).first()
    if user is None:
        raise Forbidden(_("%(email)s has no account here. Ask an admin for an invitation link.") % {"email": email})
    # Whoever held the invitation link chose the password, and nothing has shown that it was this person.
    user.set_unusable_password()
    user.save(update_fields=["password"])
    actor = Actor(via=Via.WEB, label=user.email, user_id=user.pk)
    record_each("account.single_sign_on_linked", Membership.unscoped.filter(owner=user), actor=actor)
    return user
