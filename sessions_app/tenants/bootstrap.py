from dataclasses import replace

from sessions_app.core.actors import Actor
from sessions_app.core.errors import Invalid
from sessions_app.core.transactions import writing
from sessions_app.tenants import people
from sessions_app.tenants.agents import issue_key
from sessions_app.tenants.models import Tenant, User


@writing()
def bootstrap(*, slug: str, email: str, role: str, password: str, agent_name: str) -> str:
    """Create whichever of the tenant, the account and the membership is missing. Return a new agent's key."""
    operator = Actor.desk("sessiondesk bootstrap")
    user = User.objects.filter(email=people.clean_email(email)).first()
    if user is None and not password:
        raise Invalid("Set SESSIONDESK_PASSWORD to the new account's password.", field="password")
    user = user or people.create_account(email=email, password=password)
    tenant = Tenant.objects.filter(slug=people.clean_slug(slug)).first()
    tenant = tenant or people.create_tenant(actor=operator, slug=slug)
    people.add_member(actor=operator, tenant=tenant, user=user, role=people.clean_role(role))
    return issue_key(actor=replace(operator, tenant_id=tenant.pk, user_id=user.pk), name=agent_name)[1]
