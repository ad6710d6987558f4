from django.db import models
from django.db.models import Q

from sessions_app.core.actors import Actor
from sessions_app.core.scoping import TenantRow
from sessions_app.tenants.models import User


class Site(TenantRow):
    """A web origin. An agent's first lease makes the row; an admin may then register it and give it a recipe."""

    origin = models.CharField(max_length=280)
    domain = models.CharField(max_length=280)  # The registrable domain, or the origin where there is none.
    registered = models.BooleanField(default=False)
    recipe = models.JSONField(default=dict)
    recipe_text = models.TextField(blank=True)
    confirmed_by = models.ManyToManyField(User, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "origin"], name="one_site_per_origin")]
        indexes = [models.Index(fields=["tenant", "domain"], name="site_by_domain")]

    @classmethod
    def of_person(cls, actor: Actor) -> Q:
        return Q(registered=True)

    @property
    def name(self) -> str:
        return self.origin.removeprefix("https://")
