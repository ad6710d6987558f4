"""A sandbox to try Session Desk in: a shop, and agents that work in it."""
