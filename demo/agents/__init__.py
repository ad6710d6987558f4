"""Scripted agents. They reach the desk only through its client, and the shop only through its pages."""

from .agent import Agent, say
from .scripts import SCRIPTS

__all__ = ["SCRIPTS", "Agent", "say"]
