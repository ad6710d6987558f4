"""Organisations, their people, and the agents that act for them."""
