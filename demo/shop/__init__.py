"""A small office-supplies shop. It knows nothing of Session Desk, like any other site that agents sign in to."""

from .app import Shop

__all__ = ["Shop"]
