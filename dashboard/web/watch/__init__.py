"""Watching a hosted browser, and taking it over."""
