"""Showing a session's windows to its person, and letting them take the agents' place."""
