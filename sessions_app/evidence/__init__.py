"""The record of each step that an agent took."""
