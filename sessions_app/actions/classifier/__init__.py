"""Gives a request its kind and tier, from names alone."""

from sessions_app.actions.classifier.decide import classify
from sessions_app.actions.classifier.facts import Decision, Facts

__all__ = ["Decision", "Facts", "classify"]
