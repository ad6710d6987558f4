"""Asks a site itself about a login: whether logout really ended it, and which site tenant it acts as."""

from .credential import Credential
from .ending import Proof
from .findings import Finding, Verdict
from .site import Site
from .tenant import other_tenant, site_tenant

__all__ = ["Credential", "Finding", "Proof", "Site", "Verdict", "other_tenant", "site_tenant"]
